#include "miniapps/iwave_asg/setup/pml.hpp"

#include <cmath>
#include <numbers>

namespace ridgepoint::iwave {
namespace {

constexpr double profile_power = 3;

// As shares of the layer's strongest damping. The sponge rises more steeply than that does, so most
// waves are weak by the time that they meet it. These values kept the worst guides stable in
// trials.
constexpr double sponge_strength = 0.2;
constexpr double sponge_power = 5;
constexpr double least_shift_with_sponge = 0.005;

/// -ln of what the continuous layer reflects at normal incidence. It is far stronger than such a
/// wave needs, because one at angle t is reflected with the power cos t of it. A thin layer gets
/// less, or the grid would reflect from the steep profile itself.
double attenuation(double points) { return std::min(1.5 * points, 40.0); }

/// Below this angular frequency the layer stops absorbing. That keeps static fields from growing.
double frequency_shift(const Config& config, double crossing_time) {
  if (config.sources.empty()) return 1 / crossing_time;
  return std::numbers::pi *
         std::ranges::min(config.wavelets, {}, &Wavelet::peak_frequency).peak_frequency();
}

/// In 1/s, at the far side of a layer.
double strongest_damping(Index points, double crossing_time) {
  return (profile_power + 1) * attenuation(static_cast<double>(points)) / (2 * crossing_time);
}

}  // namespace

bool has_sponge(const Problem& problem, int axis) {
  return problem.config.grid.layers()[axis] > 0 &&
         problem.config.sponge.value_or(problem.bounds.has_guide[axis]);
}

bool has_sponge(const Problem& problem) {
  return has_sponge(problem, 0) || has_sponge(problem, 1) || has_sponge(problem, 2);
}

LayerProfile::LayerProfile(const Problem& problem, int axis)
    : problem_(problem),
      axis_(axis),
      crossing_time_(static_cast<double>(problem.config.grid.pml_points) *
                     problem.config.grid.spacing[axis] / problem.bounds.velocity.max),
      has_sponge_(has_sponge(problem, axis)) {}

double LayerProfile::depth(double index) const {
  const Grid& grid = problem_.config.grid;
  const Box model = grid.model_box();
  const double outside = std::max(static_cast<double>(model.lo[axis_]) - index,
                                  index - static_cast<double>(model.hi[axis_] - 1));
  return grid.pml_points == 0
             ? 0
             : std::clamp(outside / static_cast<double>(grid.pml_points), 0.0, 1.0);
}

Recursion LayerProfile::recursion(double index) const {
  const double into = depth(index);
  if (into == 0) return {};
  const double strongest = strongest_damping(problem_.config.grid.pml_points, crossing_time_);
  const double damping = strongest * std::pow(into, profile_power);
  const double usual_shift = frequency_shift(problem_.config, crossing_time_);
  const double shift = has_sponge_ ? std::max(usual_shift, least_shift_with_sponge * strongest)
                                   : usual_shift * (1 - into);
  const double decay = std::exp(-(damping + shift) * problem_.time.dt);
  return {decay, damping / (damping + shift) * (decay - 1)};
}

double LayerProfile::kept(Index index) const {
  if (!has_sponge_) return 1;
  const double strongest = strongest_damping(problem_.config.grid.pml_points, crossing_time_);
  return std::exp(-sponge_strength * strongest *
                  std::pow(depth(static_cast<double>(index)), sponge_power) * problem_.time.dt);
}

double pml_reflection(Index pml_points) {
  constexpr std::array measured{0.0, 1.0, 0.5, 0.3, 0.1, 0.035, 0.01, 0.003};
  return pml_points < std::ssize(measured) ? measured[pml_points] : 0;
}

}  // namespace ridgepoint::iwave

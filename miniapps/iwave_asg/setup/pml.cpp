#include "miniapps/iwave_asg/setup/pml.hpp"

#include <cmath>
#include <numbers>

namespace ridgepoint::iwave {
namespace {

constexpr double profile_power = 3;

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

}  // namespace

Recursion pml_recursion(const Config& config, int axis, double index, double highest_velocity,
                        double dt) {
  const Grid& grid = config.grid;
  const Box model = grid.model_box();
  const double outside = std::max(static_cast<double>(model.lo[axis]) - index,
                                  index - static_cast<double>(model.hi[axis] - 1));
  if (grid.pml_points == 0 || outside <= 0) return {};

  const auto points = static_cast<double>(grid.pml_points);
  const double depth = std::min(outside / points, 1.0);
  const double crossing_time = points * grid.spacing[axis] / highest_velocity;
  const double damping = (profile_power + 1) * attenuation(points) / (2 * crossing_time) *
                         std::pow(depth, profile_power);
  const double shift = frequency_shift(config, crossing_time) * (1 - depth);
  const double decay = std::exp(-(damping + shift) * dt);
  return {decay, damping / (damping + shift) * (decay - 1)};
}

double pml_reflection(Index pml_points) {
  constexpr std::array measured{0.0, 1.0, 0.5, 0.3, 0.1, 0.035, 0.01, 0.003};
  return pml_points < std::ssize(measured) ? measured[pml_points] : 0;
}

}  // namespace ridgepoint::iwave

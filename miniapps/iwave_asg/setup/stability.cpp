#include "miniapps/iwave_asg/setup/stability.hpp"

#include <algorithm>
#include <cmath>

#include "common/instrument/region.hpp"
#include "common/parallel/threads.hpp"
#include "miniapps/iwave_asg/setup/attenuation.hpp"
#include "miniapps/iwave_asg/setup/coefficients.hpp"
#include "miniapps/iwave_asg/setup/interfaces.hpp"
#include "miniapps/iwave_asg/setup/sea_floor.hpp"

namespace ridgepoint::iwave {
namespace {

/// The cells at a sea floor are up to 13 % thinner than the others.
constexpr double floor_penalty = 1.35;

/// Gershgorin's bound for sqrt(A) D' B D sqrt(A) along a line, with A on its nodes and B between
/// them: the largest sum of magnitudes in a row, which is the operator with all signs positive
/// applied to ones.
class LineBound {
 public:
  LineBound(Index length, int radius)
      : coefficients_(staggered_coefficients(radius)),
        radius_(radius),
        roots_(length),
        on_faces_(length),
        on_nodes_(length) {}

  /// From `a(n)`, and from `b(n)` between n and n + 1. It covers the nodes that are at least
  /// stability_margin() from both ends.
  template <class A, class B>
  double operator()(A a, B b) {
    const Index length = std::ssize(roots_);
    const Index margin = stability_margin(radius_);
    for (Index n = 0; n < length; ++n) roots_[n] = std::sqrt(a(n));
    sum_magnitudes(roots_, 1, radius_ - 1, length - radius_, on_faces_);
    for (Index n = radius_ - 1; n < length - radius_; ++n) on_faces_[n] *= b(n);
    sum_magnitudes(on_faces_, 0, margin, length - margin, on_nodes_);
    double bound = 0;
    for (Index n = margin; n < length - margin; ++n)
      bound = std::max(bound, roots_[n] * on_nodes_[n]);
    return bound;
  }

 private:
  void sum_magnitudes(const std::vector<double>& in, Index shift, Index begin, Index end,
                      std::vector<double>& out) const {
    std::ranges::fill(out, 0);
    for (Index m = 0; m < radius_; ++m) {
      const double c = std::abs(coefficients_[m]);
      for (Index n = begin; n < end; ++n) out[n] += c * (in[n + shift + m] + in[n + shift - m - 1]);
    }
  }

  std::vector<double> coefficients_;
  int radius_;
  std::vector<double> roots_, on_faces_, on_nodes_;
};

/// The most that the shortest waves feel at each node of a block.
class UnrelaxedModel {
 public:
  struct Node {
    double lambda;  ///< or 0, if that is negative
    double mu;
    double buoyancy;
  };

  UnrelaxedModel(const ModelBlock& block, const Config& config)
      : block_(block), stiffening_(block.loss.size()) {
    const StiffeningBound bound(config);
    for (std::size_t n = 0; n < stiffening_.size(); ++n)
      stiffening_[n] = static_cast<float>(
          bound(std::max(block.loss[n], block.shear_loss.empty() ? 0 : block.shear_loss[n])));
  }

  [[nodiscard]] double stiffening(Index n) const {
    return stiffening_.empty() ? 1 : stiffening_[n];
  }

  Node operator[](Index n) const {
    const double mu = block_.rigidity.empty() ? 0 : block_.rigidity[n];
    return {stiffening(n) * std::max(block_.p_modulus(n) - 2 * mu, 0.0), stiffening(n) * mu,
            1 / block_.density[n]};
  }

 private:
  const ModelBlock& block_;
  std::vector<float> stiffening_;
};

/// For the fluid's part of the energy, and for the rest.
std::array<double, 2> bounds_of_line(LineBound& bound,
                                     const std::vector<UnrelaxedModel::Node>& line,
                                     bool is_elastic) {
  const auto between = [&](Index n) { return (line[n].buoyancy + line[n + 1].buoyancy) / 2; };
  const double fluid = bound([&](Index n) { return line[n].lambda; }, between);
  if (!is_elastic) return {fluid, 0};
  const double stretch = bound([&](Index n) { return 2 * line[n].mu; }, between);
  const double shear = bound([&](Index n) { return line[n].buoyancy; },
                             [&](Index n) { return 4 / (1 / line[n].mu + 1 / line[n + 1].mu); });
  return {fluid, std::max(stretch, shear)};
}

std::array<double, 2> eigenvalue_bounds(const ModelBlock& block, const UnrelaxedModel& model,
                                        const Box& box, int axis, int radius) {
  // Lines in the absorbing layers repeat the model's outermost ones.
  const Box starts =
      model_nodes(block.grid, box, 0).with(axis, block.nodes.lo[axis], block.nodes.lo[axis] + 1);
  const Box reach = box.grown(stability_margin(radius));
  std::vector<Index> along;
  for (Index n = reach.lo[axis]; n < reach.hi[axis]; ++n) {
    Index3 at = block.nodes.lo;
    at[axis] = block.grid.model_index(axis, n);
    along.push_back(block.nodes.offset(at));
  }
  const int across = axis == 2 ? 1 : 2;
  std::array bounds{std::vector<double>(starts.extent(across)),
                    std::vector<double>(starts.extent(across))};
  parallel_tasks("stability", starts.extent(across), [&](Index sheet) {
    LineBound bound(std::ssize(along), radius);
    std::vector<UnrelaxedModel::Node> line(along.size());
    const Index at = starts.lo[across] + sheet;
    for_each_point(starts.with(across, at, at + 1), [&](const Index3& start) {
      const Index first = block.nodes.offset(start);
      for (std::size_t n = 0; n < along.size(); ++n) line[n] = model[first + along[n]];
      const std::array found = bounds_of_line(bound, line, !block.rigidity.empty());
      for (const int part : {0, 1})
        bounds[part][sheet] = std::max(bounds[part][sheet], found[part]);
    });
  });
  return {std::ranges::max(bounds[0]), std::ranges::max(bounds[1])};
}

}  // namespace

void ModelBounds::include(const ModelBlock& block, const Box& box, const Config& config) {
  if (box.empty()) return;
  const Region region("stability");
  velocity.include(block.velocities);
  density.include(block.densities);
  shear_velocity.include(block.shear_velocities);
  const UnrelaxedModel model(block, config);
  fastest = std::max(fastest, velocity.max);
  const Index count = block.nodes.size();
  for (Index n = 0; n < count; ++n) {
    stiffest = std::max(stiffest, model[n].lambda);
    most_rigid = std::max(most_rigid, model[n].mu);
    lightest = std::min(lightest, block.density[n]);
    if (!block.loss.empty())
      fastest = std::max(fastest, block.velocity[n] * std::sqrt(model.stiffening(n)));
  }
  for (const std::vector<float>* losses : {&block.loss, &block.shear_loss}) {
    if (!losses->empty()) largest_loss = std::max<double>(largest_loss, std::ranges::max(*losses));
  }
  const Box own = block.grid.model_box();
  for_each_point(intersect(box, own).relative_to(own.lo), [&](const Index3& node) {
    const Medium medium = block.medium(block.nodes.offset(node));
    histogram.add(medium.shear_velocity > 0 ? medium.shear_velocity : medium.velocity);
  });
  if (config.equation.elastic)
    include_interfaces(
        block, intersect(box, own).relative_to(own.lo),
        [&](Index n) { return model.stiffening(n); }, *this);
  for (int axis = 0; axis < 3; ++axis) {
    if (!block.grid.has_axis(axis)) continue;
    const std::array found = eigenvalue_bounds(block, model, box, axis, config.radius);
    for (const int part : {0, 1})
      eigenvalues[part][axis] = std::max(eigenvalues[part][axis], found[part]);
  }
}

void ModelBounds::merge(const Comm& comm) {
  for (Range* range : {&velocity, &density, &shear_velocity})
    *range = {comm.min(range->min), comm.max(range->max)};
  for (double* most : {&stiffest, &most_rigid, &fastest, &fastest_at_floor, &largest_loss})
    *most = comm.max(*most);
  for (double* least : {&lightest, &surface_wave}) *least = comm.min(*least);
  for (bool* flag : {&has_solid_top, &has_ceiling, &has_film}) *flag = comm.any(*flag);
  for (bool& guide : has_guide) guide = comm.any(guide);
  comm.reduce_in_place(std::span<Index>(shore_faces), MPI_SUM);
  comm.reduce_in_place(coordinates(std::span<Point>(eigenvalues)), MPI_MAX);
  comm.reduce_in_place(std::span(histogram.counts), MPI_SUM);
}

Index model_margin(const Config& config) {
  return std::max(stability_margin(config.radius), config.equation.elastic ? sea_floor_margin : 0);
}

double courant_limit(double fastest, const Grid& grid, int radius) {
  double eigenvalue = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double h = grid.spacing[axis];
    if (grid.has_axis(axis))
      eigenvalue += std::pow(2 * coefficient_sum(radius) * fastest, 2) / (h * h);
  }
  return 2 / std::sqrt(eigenvalue);
}

StepLimits step_limits(const ModelBounds& bounds, const Grid& grid, int radius) {
  const double uniform = std::pow(2 * coefficient_sum(radius) * bounds.fastest, 2);
  // K_max b_max is a bound too, and the sharper one where the density hardly varies.
  const double ceiling = uniform * std::max(bounds.density.max / bounds.density.min,
                                            (bounds.stiffest + 2 * bounds.most_rigid) /
                                                bounds.lightest / std::pow(bounds.fastest, 2));
  const double at_floor =
      floor_penalty * std::pow(2 * coefficient_sum(radius) * bounds.fastest_at_floor, 2);
  double safe = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (!grid.has_axis(axis)) continue;
    const double eigenvalue =
        std::clamp(bounds.eigenvalues[0][axis] + bounds.eigenvalues[1][axis], uniform, ceiling);
    safe += std::max(eigenvalue, bounds.varies[axis] ? at_floor : 0) /
            (grid.spacing[axis] * grid.spacing[axis]);
  }
  return {courant_limit(bounds.fastest, grid, radius), 2 / std::sqrt(safe)};
}

}  // namespace ridgepoint::iwave

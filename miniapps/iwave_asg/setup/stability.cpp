#include "miniapps/iwave_asg/setup/stability.hpp"

#include <algorithm>
#include <cmath>

#include "common/instrument/region.hpp"
#include "common/parallel/threads.hpp"
#include "miniapps/iwave_asg/setup/coefficients.hpp"

namespace ridgepoint::iwave {
namespace {

/// Gershgorin's bound for sqrt(K) D' b D sqrt(K) along lines of nodes: the largest sum of
/// magnitudes in a row, which is the operator with all signs positive applied to ones.
class LineBound {
 public:
  LineBound(Index length, int radius)
      : coefficients_(staggered_coefficients(radius)),
        radius_(radius),
        root_modulus_(length),
        buoyancy_(length),
        on_faces_(length),
        on_nodes_(length) {}

  void set(Index n, double velocity, double density) {
    root_modulus_[n] = velocity * std::sqrt(density);
    buoyancy_[n] = 1 / density;
  }

  /// Over the nodes that are at least stability_margin() from both ends.
  double largest() {
    const Index length = std::ssize(buoyancy_);
    const Index margin = stability_margin(radius_);
    sum_magnitudes(root_modulus_, 1, radius_ - 1, length - radius_, on_faces_);
    for (Index n = radius_ - 1; n < length - radius_; ++n) {
      on_faces_[n] *= (buoyancy_[n] + buoyancy_[n + 1]) / 2;
    }
    sum_magnitudes(on_faces_, 0, margin, length - margin, on_nodes_);
    double bound = 0;
    for (Index n = margin; n < length - margin; ++n) {
      bound = std::max(bound, root_modulus_[n] * on_nodes_[n]);
    }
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
  std::vector<double> root_modulus_, buoyancy_, on_faces_, on_nodes_;
};

double eigenvalue_bound(const ModelBlock& block, const Box& box, int axis, int radius) {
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
  std::vector<double> bounds(starts.extent(across));
  parallel_tasks("stability", starts.extent(across), [&](Index sheet) {
    LineBound line(std::ssize(along), radius);
    const Index at = starts.lo[across] + sheet;
    for_each_point(starts.with(across, at, at + 1), [&](const Index3& start) {
      const Index first = block.nodes.offset(start);
      for (Index n = 0; n < std::ssize(along); ++n) {
        line.set(n, block.velocity[first + along[n]], block.density[first + along[n]]);
      }
      bounds[sheet] = std::max(bounds[sheet], line.largest());
    });
  });
  return std::ranges::max(bounds);
}

}  // namespace

void ModelBounds::include(const ModelBlock& block, const Box& box, int radius) {
  if (box.empty()) return;
  const Region region("stability");
  velocity.include(block.velocities);
  density.include(block.densities);
  for (Index n = 0; n < block.nodes.size(); ++n) {
    stiffest = std::max(stiffest, block.density[n] * block.velocity[n] * block.velocity[n]);
    lightest = std::min(lightest, block.density[n]);
  }
  const Box model = block.grid.model_box();
  for_each_point(intersect(box, model).relative_to(model.lo), [&](const Index3& node) {
    histogram.add(block.velocity[block.nodes.offset(node)]);
  });
  for (int axis = 0; axis < 3; ++axis) {
    eigenvalue[axis] = std::max(eigenvalue[axis], eigenvalue_bound(block, box, axis, radius));
  }
}

void ModelBounds::merge(const Comm& comm) {
  for (Range* range : {&velocity, &density}) *range = {comm.min(range->min), comm.max(range->max)};
  stiffest = comm.max(stiffest);
  lightest = comm.min(lightest);
  comm.reduce_in_place(std::span<double>(eigenvalue), MPI_MAX);
  comm.reduce_in_place(std::span(histogram.counts), MPI_SUM);
}

double courant_limit(double fastest, const Point& spacing, int radius) {
  double eigenvalue = 0;
  for (const double h : spacing)
    eigenvalue += std::pow(2 * coefficient_sum(radius) * fastest, 2) / (h * h);
  return 2 / std::sqrt(eigenvalue);
}

StepLimits step_limits(const ModelBounds& bounds, const Point& spacing, int radius) {
  const double uniform = std::pow(2 * coefficient_sum(radius) * bounds.velocity.max, 2);
  // K_max b_max is a bound too, and the sharper one where the density hardly varies.
  const double ceiling =
      uniform * std::max(bounds.density.max / bounds.density.min,
                         bounds.stiffest / bounds.lightest / std::pow(bounds.velocity.max, 2));
  double safe = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double h2 = spacing[axis] * spacing[axis];
    safe += std::clamp(bounds.eigenvalue[axis], uniform, ceiling) / h2;
  }
  return {courant_limit(bounds.velocity.max, spacing, radius), 2 / std::sqrt(safe)};
}

}  // namespace ridgepoint::iwave

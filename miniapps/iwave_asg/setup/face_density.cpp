#include "miniapps/iwave_asg/setup/face_density.hpp"

#include <cmath>

#include "common/parallel/threads.hpp"

namespace ridgepoint::iwave {
namespace {

/// Each round reaches one node further. More would gain little, and would ring further.
constexpr int rounds = 4;

/// A node is adjusted if the density changes by `least_contrast` within so many nodes of it.
constexpr Index contrast_reach = face_density_reach - rounds + 1;
constexpr double least_contrast = 0.01;

/// One density has to serve all three axes. They count as much as they cross the interface: these
/// are the squares of its normal's components. All are zero if the node is to stay as it is.
std::array<float, 3> axis_weights(const ModelBlock& block, const std::vector<CellMoments>& moments,
                                  const Index3& node) {
  Point squares{};
  bool near_rough = false;
  for (int axis = 0; axis < 3; ++axis) {
    for (Index step = -contrast_reach; step < contrast_reach; ++step) {
      const Index low = offset_along(block.nodes, node, axis, step);
      const Index high = offset_along(block.nodes, node, axis, step + 1);
      if (block.is_solid(low) != block.is_solid(high)) return {};  // a sea floor has its own rule
      squares[axis] += std::pow(block.density[high] - block.density[low], 2);
      near_rough = near_rough || moments[low].is_rough || moments[high].is_rough;
    }
  }
  const double sum = squares[0] + squares[1] + squares[2];
  const double least = least_contrast * block.density[block.nodes.offset(node)];
  if (!near_rough || sum < least * least) return {};
  return {static_cast<float>(squares[0] / sum), static_cast<float>(squares[1] / sum),
          static_cast<float>(squares[2] / sum)};
}

/// Half of Newton's step towards the right mass on a node's two faces along an axis. The
/// neighbours take the other half. `block` has the cells' means, and `current` the nodes' values.
double step_along(const ModelBlock& block, const std::vector<CellMoments>& moments,
                  const std::vector<double>& current, const Index3& node, int axis) {
  const Index own = block.nodes.offset(node);
  double missing = 0;
  double slope = 0;
  for (const int side : {-1, 1}) {
    const Index other = offset_along(block.nodes, node, axis, side);
    const double asymmetry = double{moments[own].asymmetry[axis]} - moments[other].asymmetry[axis];
    const double wanted = (block.density[own] + block.density[other] + side * asymmetry) / 2;
    const double share = current[other] / (current[own] + current[other]);
    missing += wanted - 2 * current[own] * share;
    slope += 2 * share * share;
  }
  return missing / slope / 2;
}

}  // namespace

void fit_face_densities(ModelBlock& block, const std::vector<CellMoments>& moments) {
  if (std::ranges::none_of(moments, &CellMoments::is_rough)) return;
  const Box& nodes = block.nodes;
  const auto for_each_node = [&](auto visit) {
    parallel_rows("face_density", nodes, [&](Index j, Index k) {
      for (Index i = nodes.lo[0]; i < nodes.hi[0]; ++i)
        visit(Index3{i, j, k}, nodes.offset({i, j, k}));
    });
  };
  std::vector<std::array<float, 3>> weights(nodes.size());
  for_each_node(
      [&](const Index3& node, Index n) { weights[n] = axis_weights(block, moments, node); });

  std::vector<double> current = block.density;
  std::vector<double> next(nodes.size());
  for (int round = 0; round < rounds; ++round) {
    for_each_node([&](const Index3& node, Index n) {
      double step = 0;
      for (int axis = 0; axis < 3; ++axis) {
        if (weights[n][axis] > 0)
          step += weights[n][axis] * step_along(block, moments, current, node, axis);
      }
      // At a contrast like that of air and water, no densities would do.
      next[n] = std::clamp(current[n] + step, 0.6 * block.density[n], 2 * block.density[n]);
    });
    std::swap(current, next);
  }
  for (Index n = 0; n < nodes.size(); ++n)
    block.velocity[n] *= std::sqrt(block.density[n] / current[n]);
  block.density = std::move(current);
}

}  // namespace ridgepoint::iwave

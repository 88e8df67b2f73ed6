#include "miniapps/iwave_asg/setup/thin_layers.hpp"

#include <cmath>

namespace ridgepoint::iwave {
namespace {

/// How far a node's value stands above or below both of its neighbours along an axis; else 0.
double prominence(const std::vector<double>& values, const Box& nodes, const Index3& node,
                  int axis) {
  const double own = values[nodes.offset(node)];
  const double below = own - values[offset_along(nodes, node, axis, -1)];
  const double above = own - values[offset_along(nodes, node, axis, 1)];
  if (below * above <= 0) return 0;
  return std::abs(below) < std::abs(above) ? below : above;
}

}  // namespace

void place_thin_layers(ModelBlock& block, std::vector<CellMoments>& moments) {
  const Box& nodes = block.nodes;
  std::vector<double> compliance(nodes.size());
  for (Index n = 0; n < nodes.size(); ++n)
    compliance[n] = 1 / (block.density[n] * block.velocity[n] * block.velocity[n]);

  std::vector<double> gained(nodes.size());
  for_each_point(nodes, [&](const Index3& node) {
    const Index n = nodes.offset(node);
    CellMoments& cell = moments[n];
    for (int axis = 0; axis < 3; ++axis) {
      if (cell.centre_of_compliance[axis] == 0 && cell.centre_of_mass[axis] == 0) continue;
      if (prominence(block.density, nodes, node, axis) != 0)
        cell.asymmetry[axis] = 2 * cell.centre_of_mass[axis] * static_cast<float>(block.density[n]);

      const double excess = prominence(compliance, nodes, node, axis);
      if (excess == 0) continue;
      const double centre =
          std::clamp(cell.centre_of_compliance[axis] * compliance[n] / excess, -0.5, 0.5);
      gained[n] -= std::abs(centre) * excess;
      gained[offset_along(nodes, node, axis, centre < 0 ? -1 : 1)] += std::abs(centre) * excess;
    }
  });
  // A small body gives along three axes, but no node may become much stiffer than its cell.
  for (Index n = 0; n < nodes.size(); ++n)
    block.velocity[n] /= std::sqrt(std::max(1 + gained[n] / compliance[n], 0.5));
}

}  // namespace ridgepoint::iwave

// How the material is spread within a cell, beyond its mean.
#pragma once

#include <algorithm>
#include <array>

#include "common/base/box.hpp"

namespace ridgepoint::iwave {

/// Each has a value for each axis.
struct CellMoments {
  std::array<float, 3> asymmetry{};  ///< kg/m^3: the mean density of the far half, less the cell's
  std::array<float, 3> centre_of_mass{};        ///< in cells from the node
  std::array<float, 3> centre_of_compliance{};  ///< likewise, of 1 / K
  bool is_rough = false;                        ///< whether the density is
};

/// The offset of the node so many `steps` away along an axis, or of the last one in the block.
inline Index offset_along(const Box& nodes, Index3 node, int axis, Index steps) {
  node[axis] = std::clamp(node[axis] + steps, nodes.lo[axis], nodes.hi[axis] - 1);
  return nodes.offset(node);
}

}  // namespace ridgepoint::iwave

// Sources and receivers between nodes: a windowed sinc on each axis. Both use the same weights,
// which makes traces reciprocal.
#pragma once

#include <array>

#include "miniapps/iwave_asg/config/grid.hpp"
#include "miniapps/iwave_asg/config/sinc.hpp"
#include "miniapps/iwave_asg/kernels/sweep.hpp"

namespace ridgepoint::iwave {

struct PointStencil {
  Box box;  ///< in the padded grid; one point thick on an axis where the position is on a node
  std::array<std::array<double, 2 * sinc_radius>, 3> weights{};  ///< by axis, from box.lo on

  [[nodiscard]] double weight(const Index3& at) const {
    return weights[0][at[0] - box.lo[0]] * weights[1][at[1] - box.lo[1]] *
           weights[2][at[2] - box.lo[2]];
  }
};

/// Weights that would fall above a free surface are folded back, with the component's symmetry.
PointStencil point_stencil(const Grid& grid, const Point& position, Component component);

/// The node nearest to a position. Every stencil lies within sinc_radius + 1 of it.
Index3 nearest_node(const Grid& grid, const Point& position);

}  // namespace ridgepoint::iwave

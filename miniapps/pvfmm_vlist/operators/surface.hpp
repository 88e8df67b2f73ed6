// The surfaces that carry a box's expansions: the outer points of an m x m x m lattice.
//
// A multipole is a set of densities on the inner surface that match the box's own sources on the
// outer one. A local expansion is the other way round, and stands for all that is far away.
#pragma once

#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint::fmm {

inline constexpr int lowest_order = 4;
inline constexpr int highest_order = 12;

// In widths of the box.
inline constexpr double inner_surface = 1.05;
inline constexpr double outer_surface = 2.95;

constexpr Index surface_points(int order) { return 6 * (order - 1) * (order - 1) + 2; }

/// With x fastest.
inline std::vector<Index3> surface_lattice(int order) {
  std::vector<Index3> points;
  for_each_point(box_of({order, order, order}), [&](const Index3& at) {
    if (std::ranges::min(at) == 0 || std::ranges::max(at) == order - 1) points.push_back(at);
  });
  return points;
}

inline std::vector<Point> surface(int order, double width, const Point& centre = {}) {
  std::vector<Point> points;
  for (const Index3& at : surface_lattice(order)) {
    Point& point = points.emplace_back(centre);
    for (int axis = 0; axis < 3; ++axis)
      point[axis] += width * static_cast<double>(2 * at[axis] - (order - 1)) / (2 * (order - 1));
  }
  return points;
}

}  // namespace ridgepoint::fmm

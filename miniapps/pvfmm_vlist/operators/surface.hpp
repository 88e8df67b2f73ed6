// The surfaces that carry a box's expansions: the outer points of an m x m x m lattice.
//
// A multipole is a set of densities on the inner surface that match the box's own sources on the
// outer one. A local expansion is the other way round, and stands for all that is far away.
#pragma once

#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint::fmm {

inline constexpr int lowest_order = 4;
inline constexpr int highest_order = 16;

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

/// `shape` holds the sides of a box of width 1, and the centre is in such boxes.
inline std::vector<Point> surface(int order, double width, const Point& shape,
                                  const Point& centre = {}) {
  std::vector<Point> points;
  for (const Index3& at : surface_lattice(order)) {
    Point& point = points.emplace_back(centre);
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] += width * static_cast<double>(2 * at[axis] - (order - 1)) / (2 * (order - 1));
      point[axis] *= shape[axis];
    }
  }
  return points;
}

/// From a source's lattice point to a target's, in steps of the lattice.
inline Box lattice_steps(int order) {
  return {{1 - order, 1 - order, 1 - order}, {order, order, order}};
}

/// The distance that so many boxes of width 1 and so many steps on an inner surface make.
inline Point lattice_offset(int order, const Point& shape, const Index3& boxes,
                            const Index3& steps) {
  const double spacing = inner_surface / (order - 1);
  Point offset{};
  for (int a = 0; a < 3; ++a)
    offset[a] =
        shape[a] * (static_cast<double>(boxes[a]) + spacing * static_cast<double>(steps[a]));
  return offset;
}

}  // namespace ridgepoint::fmm

#include "miniapps/pvfmm_vlist/tree/cube.hpp"

#include <cmath>

namespace ridgepoint::fmm {

Cube::Cube(const Point& least, const Point& most) {
  double half_extent = 0;
  for (int axis = 0; axis < 3; ++axis)
    half_extent = std::max(half_extent, most[axis] / 2 - least[axis] / 2);
  exponent_ = half_extent > 0 ? std::max(std::ilogb(half_extent) + 1, -1000) : 0;
  scale_ = std::ldexp(1.0, -exponent_);

  const Point lo = in_tree_units(least);
  const Point hi = in_tree_units(most);
  const double extent = half_extent > 0 ? half_extent * scale_ * 2 : 1;
  width_ = extent;
  for (int axis = 0; axis < 3; ++axis) {
    // The method is least accurate on the faces of boxes. A third of the way across, a line or a
    // plane of points stays clear of them on every level.
    corner_[axis] = lo[axis] - std::max(extent - (hi[axis] - lo[axis]), 0.0) / 3;
    width_ = std::max(width_, hi[axis] - corner_[axis]);
  }
  width_ *= 1 + 0x1p-40;
}

Point Cube::in_tree_units(const Point& at) const {
  return {at[0] * scale_, at[1] * scale_, at[2] * scale_};
}

Key Cube::key_of(const Point& at) const {
  const double cells_a_unit = static_cast<double>(Index{1} << deepest_level) / width_;
  Index3 cell{};
  for (int axis = 0; axis < 3; ++axis)
    cell[axis] = static_cast<Index>((at[axis] - corner_[axis]) * cells_a_unit);
  return morton_key(cell);
}

double Cube::width(int level) const { return width_ / static_cast<double>(Index{1} << level); }

Centre Cube::centre(const Octant& box) const {
  const Index3 cell = box.cell();
  const double side = width(box.level());
  Centre centre{};
  for (int axis = 0; axis < 3; ++axis) {
    // corner + steps * side, keeping what the product and the sum each round away.
    const double steps = static_cast<double>(cell[axis]) + 0.5;
    const double product = steps * side;
    const double sum = corner_[axis] + product;
    const double added = sum - corner_[axis];
    centre.high[axis] = sum;
    centre.low[axis] =
        (corner_[axis] - (sum - added)) + (product - added) + std::fma(steps, side, -product);
  }
  return centre;
}

}  // namespace ridgepoint::fmm

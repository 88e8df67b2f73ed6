#include "miniapps/pvfmm_vlist/tree/cube.hpp"

#include <cmath>

namespace ridgepoint::fmm {

void Cube::choose_unit(double half_extent) {
  exponent_ = half_extent > 0 ? std::max(std::ilogb(half_extent) + 1, -1000) : 0;
  scale_ = std::ldexp(1.0, -exponent_);
}

Cube Cube::around(const Point& least, const Point& most, Index boxes_across) {
  double half_extent = 0;
  for (int axis = 0; axis < 3; ++axis)
    half_extent = std::max(half_extent, most[axis] / 2 - least[axis] / 2);
  Cube cube;
  cube.choose_unit(half_extent);

  const Point lo = cube.in_tree_units(least);
  const Point hi = cube.in_tree_units(most);
  const double extent = half_extent > 0 ? half_extent * cube.scale_ * 2 : 1;
  const double box = extent / static_cast<double>(boxes_across);
  const double root = box * static_cast<double>(std::bit_ceil<std::uint64_t>(boxes_across));
  cube.width_ = root;
  for (int axis = 0; axis < 3; ++axis) {
    // The method is least accurate on the faces of boxes. A third of the way across, a line or a
    // plane of points stays clear of them on every level.
    const double length = hi[axis] - lo[axis];
    const double room = length < extent / 2 ? root : box * std::ceil(length / box - 1e-9);
    cube.corner_[axis] = lo[axis] - std::max(room - length, 0.0) / 3;
    cube.width_ = std::max(cube.width_, hi[axis] - cube.corner_[axis]);
  }
  cube.width_ *= 1 + 0x1p-40;
  return cube;
}

Cube Cube::periodic(const Point& period, const Index3& cells) {
  Cube cube;
  cube.choose_unit(std::ranges::max(period) / 2);
  cube.tiling_ = Tiling(cells);
  Point cell{};
  for (int axis = 0; axis < 3; ++axis) {
    cube.period_[axis] = period[axis] * cube.scale_;
    cell[axis] = cube.period_[axis] / static_cast<double>(cells[axis]);
    // About a third keeps a crystal's atoms clear of boxes' faces, and no simple fraction is on
    // one.
    cube.corner_[axis] = -cell[axis] * 0.33333314159;
  }
  const double longest = std::ranges::max(cell);
  for (int axis = 0; axis < 3; ++axis) cube.shape_[axis] = cell[axis] / longest;
  cube.width_ = std::ldexp(longest, cube.tiling_.top());
  return cube;
}

Point Cube::in_tree_units(const Point& at) const {
  if (!tiling_.is_periodic()) return {at[0] * scale_, at[1] * scale_, at[2] * scale_};
  Point wrapped{};
  for (int axis = 0; axis < 3; ++axis) {
    const double length = period_[axis] / scale_;
    const double x =
        (std::abs(at[axis]) < length ? at[axis] : std::fmod(at[axis], length)) * scale_;
    const double side = x < corner_[axis] ? -1 : x >= corner_[axis] + period_[axis] ? 1 : 0;
    wrapped[axis] = x - side * period_[axis];
  }
  return wrapped;
}

Index3 Cube::cell_of(const Point& at, int level) const {
  const double cells_a_unit = static_cast<double>(Index{1} << deepest_level) / width_;
  Index3 cell{};
  for (int axis = 0; axis < 3; ++axis) {
    cell[axis] = static_cast<Index>((at[axis] - corner_[axis]) * cells_a_unit / shape_[axis]);
    if (tiling_.is_periodic()) {  // where rounding may leave a point just outside
      const Index cells = tiling_.cells()[axis] << (deepest_level - tiling_.top());
      cell[axis] = std::clamp<Index>(cell[axis], 0, cells - 1);
    }
    cell[axis] >>= deepest_level - level;
  }
  return cell;
}

double Cube::width(int level) const { return width_ / static_cast<double>(Index{1} << level); }

Centre Cube::centre(const Index3& cell, int level) const {
  Centre centre{};
  for (int axis = 0; axis < 3; ++axis) {
    // corner + steps * side, keeping what the product and the sum each round away.
    const double side = width(level) * shape_[axis];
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

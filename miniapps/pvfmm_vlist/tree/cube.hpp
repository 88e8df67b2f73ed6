// The root of the tree in space.
#pragma once

#include "miniapps/pvfmm_vlist/tree/tiling.hpp"

namespace ridgepoint::fmm {

/// A box's centre, as the sum of two doubles. One would be off by more than the method's error for
/// a box that is small and far from the origin.
struct Centre {
  Point high;
  Point low;

  /// Of a point that is first moved by `shift`.
  [[nodiscard]] constexpr Point offset_of(const Point& at, const Point& shift = {}) const {
    return {at[0] + shift[0] - high[0] - low[0], at[1] + shift[1] - high[1] - low[1],
            at[2] + shift[2] - high[2] - low[2]};
  }
};

constexpr Point opposite(const Point& shift) { return {-shift[0], -shift[1], -shift[2]}; }

/// The tree works in a unit of length that makes the points' extent about 1, so that no square
/// overflows. That unit is a power of two, so positions keep all their bits.
class Cube {
 public:
  /// Around all points between these bounds, which are in the user's unit. It is so much larger
  /// that, on one of its levels, `boxes_across` boxes span their longest extent.
  static Cube around(const Point& least, const Point& most, Index boxes_across);

  /// Around a periodic brick. Its boxes are shaped like the cells, and so only nearly cubes.
  static Cube periodic(const Point& period, const Index3& cells);

  /// The tree's unit is 2 to this power, in the user's.
  [[nodiscard]] int unit_exponent() const { return exponent_; }

  /// It also wraps the point into a periodic brick.
  [[nodiscard]] Point in_tree_units(const Point& at) const;

  [[nodiscard]] const Tiling& tiling() const { return tiling_; }

  /// The sides of a box of width 1.
  [[nodiscard]] const Point& shape() const { return shape_; }

  // In the tree's unit.
  [[nodiscard]] Index3 cell_of(const Point& at, int level) const;
  [[nodiscard]] Key key_of(const Point& at) const { return morton_key(cell_of(at, deepest_level)); }
  [[nodiscard]] double width(int level) const;
  [[nodiscard]] Centre centre(const Index3& cell, int level) const;
  [[nodiscard]] Centre centre(const Octant& box) const { return centre(box.cell(), box.level()); }
  [[nodiscard]] const Point& period() const { return period_; }

  /// From the brick to its copy in the direction `image`.
  [[nodiscard]] Point shift(int image) const {
    const Index3 step = direction_step(image);
    return {static_cast<double>(step[0]) * period_[0], static_cast<double>(step[1]) * period_[1],
            static_cast<double>(step[2]) * period_[2]};
  }

 private:
  Cube() = default;
  void choose_unit(double half_extent);

  int exponent_ = 0;
  double scale_ = 1;
  Point corner_{};
  double width_ = 1;
  Point shape_{1, 1, 1};
  Point period_{};
  Tiling tiling_;
};

}  // namespace ridgepoint::fmm

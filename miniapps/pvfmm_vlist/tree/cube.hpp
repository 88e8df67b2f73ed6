// The root of the tree in space.
#pragma once

#include "miniapps/pvfmm_vlist/tree/octant.hpp"

namespace ridgepoint::fmm {

/// A box's centre, as the sum of two doubles. One would be off by more than the method's error for
/// a box that is small and far from the origin.
struct Centre {
  Point high;
  Point low;

  [[nodiscard]] constexpr Point offset_of(const Point& at) const {
    return {at[0] - high[0] - low[0], at[1] - high[1] - low[1], at[2] - high[2] - low[2]};
  }
};

/// The tree works in a unit of length that makes the root about 1 wide, so that no square
/// overflows. That unit is a power of two, so positions keep all their bits.
class Cube {
 public:
  /// Around all points between these bounds, which are in the user's unit.
  Cube(const Point& least, const Point& most);

  /// The tree's unit is 2 to this power, in the user's.
  [[nodiscard]] int unit_exponent() const { return exponent_; }
  [[nodiscard]] Point in_tree_units(const Point& at) const;

  // In the tree's unit.
  [[nodiscard]] Key key_of(const Point& at) const;
  [[nodiscard]] double width(int level) const;
  [[nodiscard]] Centre centre(const Octant& box) const;

 private:
  int exponent_ = 0;
  double scale_ = 1;
  Point corner_{};
  double width_ = 1;
};

}  // namespace ridgepoint::fmm

// Index arithmetic on 3-D grids. Axes are x, y, z in that order, and x runs fastest in memory.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace ridgepoint {

using Index = std::int64_t;
using Index3 = std::array<Index, 3>;
using Point = std::array<double, 3>;

/// The x, y and z of one point after another.
inline std::span<double> coordinates(std::span<Point> points) {
  return {reinterpret_cast<double*>(points.data()), 3 * points.size()};
}
inline std::span<const double> coordinates(std::span<const Point> points) {
  return {reinterpret_cast<const double*>(points.data()), 3 * points.size()};
}

/// The most points on one axis of a grid, so that the number of all points fits an Index.
inline constexpr Index longest_axis = 2'000'000;

inline constexpr std::array<char, 3> axis_names{'x', 'y', 'z'};

// For value >= 0 and multiple > 0.
constexpr Index divide_up(Index value, Index multiple) { return (value + multiple - 1) / multiple; }
constexpr Index round_up(Index value, Index multiple) {
  return divide_up(value, multiple) * multiple;
}
constexpr Index round_down(Index value, Index multiple) { return value / multiple * multiple; }

/// Where part `part` starts when `count` items are dealt into `parts` even, contiguous parts.
constexpr Index part_begin(Index count, Index parts, Index part) {
  return count / parts * part + std::min(part, count % parts);
}

/// The points with lo <= index < hi on every axis.
struct Box {
  Index3 lo{};
  Index3 hi{};

  bool operator==(const Box&) const = default;

  [[nodiscard]] constexpr Index extent(int axis) const {
    return std::max<Index>(hi[axis] - lo[axis], 0);
  }
  [[nodiscard]] constexpr Index3 extents() const { return {extent(0), extent(1), extent(2)}; }
  [[nodiscard]] constexpr Index size() const { return extent(0) * extent(1) * extent(2); }
  [[nodiscard]] constexpr bool empty() const { return size() == 0; }

  [[nodiscard]] constexpr bool contains(const Index3& at) const {
    return lo[0] <= at[0] && at[0] < hi[0] && lo[1] <= at[1] && at[1] < hi[1] && lo[2] <= at[2] &&
           at[2] < hi[2];
  }

  /// The place of a point in a dense array that holds this box.
  [[nodiscard]] constexpr Index offset(const Index3& at) const {
    return ((at[2] - lo[2]) * extent(1) + at[1] - lo[1]) * extent(0) + at[0] - lo[0];
  }

  /// The inverse of offset().
  [[nodiscard]] constexpr Index3 point(Index offset) const {
    const Index row = offset / extent(0);
    return {lo[0] + offset % extent(0), lo[1] + row % extent(1), lo[2] + row / extent(1)};
  }

  /// This box with another range on one axis.
  [[nodiscard]] constexpr Box with(int axis, Index begin, Index end) const {
    Box box = *this;
    box.lo[axis] = begin;
    box.hi[axis] = end;
    return box;
  }

  /// The part of this box that lies in a range of one axis.
  [[nodiscard]] constexpr Box clipped(int axis, Index begin, Index end) const {
    return with(axis, std::max(lo[axis], begin), std::min(hi[axis], end));
  }

  /// One of `parts` even slices across an axis.
  [[nodiscard]] constexpr Box part(int axis, Index parts, Index n) const {
    return with(axis, lo[axis] + part_begin(extent(axis), parts, n),
                lo[axis] + part_begin(extent(axis), parts, n + 1));
  }

  /// The same points, counted from `origin`.
  [[nodiscard]] constexpr Box relative_to(const Index3& origin) const {
    return {{lo[0] - origin[0], lo[1] - origin[1], lo[2] - origin[2]},
            {hi[0] - origin[0], hi[1] - origin[1], hi[2] - origin[2]}};
  }

  [[nodiscard]] constexpr Box grown(const Index3& margin) const {
    return {{lo[0] - margin[0], lo[1] - margin[1], lo[2] - margin[2]},
            {hi[0] + margin[0], hi[1] + margin[1], hi[2] + margin[2]}};
  }
  [[nodiscard]] constexpr Box grown(Index margin) const { return grown({margin, margin, margin}); }
};

constexpr Box box_of(const Index3& extents) { return {{0, 0, 0}, extents}; }

constexpr Box intersect(Box box, const Box& other) {
  for (int axis = 0; axis < 3; ++axis) box = box.clipped(axis, other.lo[axis], other.hi[axis]);
  return box;
}

/// Calls `visit(box)` for up to six disjoint boxes that make up `outer` without `inner`. The
/// boxes are as long in x as they can be.
template <class Visit>
void for_each_shell_box(Box outer, Box inner, Visit visit) {
  inner = intersect(inner, outer);
  if (inner.empty()) {
    if (!outer.empty()) visit(outer);
    return;
  }
  for (int axis = 2; axis >= 0; --axis) {
    for (const Box& side : {outer.with(axis, outer.lo[axis], inner.lo[axis]),
                            outer.with(axis, inner.hi[axis], outer.hi[axis])}) {
      if (!side.empty()) visit(side);
    }
    outer = outer.with(axis, inner.lo[axis], inner.hi[axis]);
  }
}

/// Calls `visit(index)` for each point in memory order, on the calling thread.
template <class Visit>
void for_each_point(const Box& box, Visit visit) {
  for (Index k = box.lo[2]; k < box.hi[2]; ++k) {
    for (Index j = box.lo[1]; j < box.hi[1]; ++j) {
      for (Index i = box.lo[0]; i < box.hi[0]; ++i) visit(Index3{i, j, k});
    }
  }
}

}  // namespace ridgepoint

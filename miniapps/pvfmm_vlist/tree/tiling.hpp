// Which boxes of the octree cover space, and which of them are neighbours.
#pragma once

#include <optional>

#include "miniapps/pvfmm_vlist/tree/octant.hpp"

namespace ridgepoint::fmm {

/// Wrapping rounds, so a point and its own image may not quite meet. In a periodic brick, points
/// coincide if they are closer than this times its longest side.
inline constexpr double wrapping_error = 0x1p-45;

/// In open space, the root covers all points. A periodic brick is covered by a grid of *cells*,
/// which are boxes of one level in a corner of the root. The rest of the root stays empty.
class Tiling {
 public:
  constexpr Tiling() = default;  ///< open space
  constexpr explicit Tiling(const Index3& cells)
      : cells_(cells),
        top_(std::bit_width(static_cast<std::uint64_t>(std::ranges::max(cells) - 1))) {}

  bool operator==(const Tiling&) const = default;

  [[nodiscard]] constexpr bool is_periodic() const { return cells_[0] > 0; }
  [[nodiscard]] constexpr const Index3& cells() const { return cells_; }

  /// The coarsest level with expansions. In open space, no two boxes above it are well separated.
  [[nodiscard]] constexpr int top() const { return top_; }

  /// Cells are always split, so that every leaf's parent has colleagues.
  [[nodiscard]] constexpr bool must_split(const Octant& box) const {
    return is_periodic() && box.level() <= top_;
  }

  struct Colleague {
    Octant box;
    int image = no_step;  ///< the direction of the copy of the brick in which it lies
  };

  /// For steps of -1, 0 or 1. A box above the cells has none but itself.
  [[nodiscard]] constexpr std::optional<Colleague> colleague(const Octant& box,
                                                             const Index3& step) const {
    if (!is_periodic()) {
      const std::optional<Octant> other = box.colleague(step);
      return other ? std::optional(Colleague{*other}) : std::nullopt;
    }
    const int level = box.level();
    if (level < top_) return step == Index3{} ? std::optional(Colleague{box}) : std::nullopt;
    Index3 at = box.cell();
    int image = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const Index boxes = cells_[axis] << (level - top_);
      at[axis] += step[axis];
      const int side = at[axis] < 0 ? -1 : at[axis] >= boxes ? 1 : 0;
      at[axis] = (at[axis] - side * boxes) << (deepest_level - level);
      image = 3 * image + side + 1;
    }
    return Colleague{Octant::holding(morton_key(at), level), image};
  }

 private:
  Index3 cells_{};
  int top_ = 2;
};

}  // namespace ridgepoint::fmm

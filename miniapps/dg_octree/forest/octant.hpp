// A box of one tree.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>

#include "common/base/box.hpp"

namespace ridgepoint::dg {

inline constexpr int deepest_level = 18;  ///< p4est's

struct Octant {
  std::int32_t tree = 0;
  std::int32_t level = 0;
  std::array<std::int32_t, 3> cell{};  ///< among the 2^level on each axis

  bool operator==(const Octant&) const = default;

  [[nodiscard]] int child_number() const { return cell[0] % 2 + cell[1] % 2 * 2 + cell[2] % 2 * 4; }
  [[nodiscard]] Octant parent() const {
    return {tree, level - 1, {cell[0] / 2, cell[1] / 2, cell[2] / 2}};
  }
  [[nodiscard]] Octant child(int c) const {
    return {tree, level + 1, {2 * cell[0] + c % 2, 2 * cell[1] + c / 2 % 2, 2 * cell[2] + c / 4}};
  }
  [[nodiscard]] double width() const { return 1.0 / (1 << level); }

  /// From the element's [-1, 1]^3 to the tree's [0, 1]^3.
  [[nodiscard]] Point in_tree(const Point& reference) const {
    Point at;
    for (int axis = 0; axis < 3; ++axis)
      at[axis] = (cell[axis] + (reference[axis] + 1) / 2) * width();
    return at;
  }

  [[nodiscard]] bool contains(const Octant& other) const {
    const int down = other.level - level;
    return tree == other.tree && down >= 0 &&
           cell == std::array{other.cell[0] >> down, other.cell[1] >> down, other.cell[2] >> down};
  }

  /// Its first corner's place in the forest's order.
  [[nodiscard]] std::pair<std::int32_t, std::uint64_t> key() const {
    std::uint64_t morton = 0;
    for (int bit = level - 1; bit >= 0; --bit) {
      for (int axis = 2; axis >= 0; --axis) morton = 2 * morton + (cell[axis] >> bit & 1);
    }
    return {tree, morton << 3 * (deepest_level - level)};
  }
};

/// The one among `elements` that holds `octant`, or -1.
inline Index find_holder(std::span<const Octant> elements, const Octant& octant) {
  const auto after = std::ranges::upper_bound(elements, octant.key(), {}, &Octant::key);
  return after != elements.begin() && after[-1].contains(octant) ? after - elements.begin() - 1
                                                                 : -1;
}

}  // namespace ridgepoint::dg

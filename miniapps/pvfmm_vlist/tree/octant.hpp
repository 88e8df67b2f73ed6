// Morton keys, and the boxes of an octree as numbers.
#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <optional>

#include "common/base/box.hpp"

namespace ridgepoint::fmm {

/// The bits of a cell's x, y and z at the deepest level, interleaved with x lowest.
__extension__ using Key = unsigned __int128;

/// Its cells are 2e-13 of the whole wide, and a double still resolves a thousandth of one.
inline constexpr int deepest_level = 42;

/// Bit n of the lowest 21 goes to bit 3 n.
constexpr std::uint64_t spread_bits(std::uint64_t bits) {
  bits &= 0x1fffffU;
  bits = (bits | bits << 32U) & 0x1f00000000ffffU;
  bits = (bits | bits << 16U) & 0x1f0000ff0000ffU;
  bits = (bits | bits << 8U) & 0x100f00f00f00f00fU;
  bits = (bits | bits << 4U) & 0x10c30c30c30c30c3U;
  return (bits | bits << 2U) & 0x1249249249249249U;
}

constexpr Key morton_key(const Index3& cell) {
  const auto interleave = [&](int shift) {
    return spread_bits(cell[0] >> shift) | spread_bits(cell[1] >> shift) << 1U |
           spread_bits(cell[2] >> shift) << 2U;
  };
  return Key{interleave(21)} << 63U | interleave(0);
}

/// Child `c` of a box lies at these 0s and 1s in it.
constexpr Index3 child_corner(int c) { return {c & 1, c >> 1 & 1, c >> 2}; }

/// The 27 steps to a box's colleagues, which are its neighbours on its own level, and itself.
constexpr Index3 direction_step(int direction) {
  return {direction % 3 - 1, direction / 3 % 3 - 1, direction / 9 - 1};
}
inline constexpr int no_step = 13;

/// A 1 bit, then three bits for each level. So octants sort by level, and then in Morton order.
class Octant {
 public:
  constexpr Octant() = default;  ///< the root

  static constexpr Octant holding(Key key, int level) {
    return Octant((key | Key{1} << 3 * deepest_level) >> 3 * (deepest_level - level));
  }

  auto operator<=>(const Octant&) const = default;

  [[nodiscard]] constexpr int level() const {
    const auto high = static_cast<std::uint64_t>(code_ >> 64U);
    const auto low = static_cast<std::uint64_t>(code_);
    return static_cast<int>(high != 0 ? 64 + std::bit_width(high) : std::bit_width(low)) / 3;
  }
  [[nodiscard]] constexpr Octant parent() const { return Octant(code_ >> 3U); }
  [[nodiscard]] constexpr Octant child(int c) const { return Octant(code_ << 3U | c); }
  [[nodiscard]] constexpr int place_in_parent() const { return static_cast<int>(code_ & 7U); }

  [[nodiscard]] constexpr Key first_key() const { return (code_ ^ marker()) << hidden_bits(); }
  [[nodiscard]] constexpr Key last_key() const {
    return first_key() | ((Key{1} << hidden_bits()) - 1);
  }

  /// Its place among the 2^level boxes along each axis.
  [[nodiscard]] constexpr Index3 cell() const {
    Index3 at{};
    for (int bit = level() - 1; bit >= 0; --bit) {
      const Index3 corner = child_corner(static_cast<int>(code_ >> 3 * bit & 7U));
      for (int axis = 0; axis < 3; ++axis) at[axis] = 2 * at[axis] + corner[axis];
    }
    return at;
  }

  /// For steps of -1, 0 or 1. There is none beyond the root's faces.
  [[nodiscard]] constexpr std::optional<Octant> colleague(const Index3& step) const {
    constexpr Key x_bits = morton_key({(Index{1} << deepest_level) - 1, 0, 0});
    const Key used = marker() - 1;
    Key code = code_;
    for (int axis = 0; axis < 3; ++axis) {
      if (step[axis] == 0) continue;
      const Key bits = x_bits << axis & used;
      if ((code & bits) == (step[axis] > 0 ? bits : 0)) return std::nullopt;
      // Filling the other axes' bits lets a carry or a borrow pass over them.
      const Key moved = step[axis] > 0 ? (code | ~bits) + 1 : (code & bits) - 1;
      code = (code & ~bits) | (moved & bits);
    }
    return Octant(code);
  }

 private:
  constexpr explicit Octant(Key code) : code_(code) {}
  [[nodiscard]] constexpr Key marker() const { return Key{1} << 3 * level(); }
  [[nodiscard]] constexpr int hidden_bits() const { return 3 * (deepest_level - level()); }

  Key code_ = 1;
};

/// For each direction and each child of a box: the children of the colleague in that direction
/// that do not touch it, as bits.
inline constexpr auto distant_children = [] {
  std::array<std::array<std::uint8_t, 8>, 27> masks{};
  for (int direction = 0; direction < 27; ++direction) {
    for (int pair = 0; pair < 64; ++pair) {
      for (int axis = 0; axis < 3; ++axis) {
        const Index gap = 2 * direction_step(direction)[axis] + child_corner(pair % 8)[axis] -
                          child_corner(pair / 8)[axis];
        if (gap < -1 || gap > 1) masks[direction][pair / 8] |= 1U << pair % 8;
      }
    }
  }
  return masks;
}();

/// Calls `visit(n)` for each bit n of `mask`.
template <class Visit>
void for_each_bit(unsigned mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(std::countr_zero(mask));
}

}  // namespace ridgepoint::fmm

// Where the box lies in the grid that the ranks store.
//
// The stored grid is always periodic, a ring along each axis. An open axis has a *margin* of extra
// cells at both ends, which holds its absorbing layers. A moving window copies no data: the box and
// its margins travel round the ring along x, and the cells that fall off the back come in again at
// the front. So fields and particles stay with their ranks and tiles while the window moves.
//
// An *index* counts stored cells. A *place* counts cells from the box's first corner.
#pragma once

#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint::pic {

/// The thickness of an absorbing layer, and the least of a margin.
inline constexpr Index margin_cells = 8;

constexpr Index modulo(Index value, Index period) { return (value % period + period) % period; }

constexpr Index3 plus(const Index3& a, const Index3& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
constexpr Index3 minus(const Index3& a, const Index3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

struct Ring {
  Index3 cells{};   ///< of the box
  Index3 margin{};  ///< 0 on a periodic axis
  Index shift = 0;  ///< the cells that the window has moved
  bool is_moving = false;

  [[nodiscard]] constexpr Index points(int axis) const { return cells[axis] + 2 * margin[axis]; }
  [[nodiscard]] constexpr Index3 points() const { return {points(0), points(1), points(2)}; }

  /// From -margin to cells + margin - 1. The index may be that of a guard.
  [[nodiscard]] constexpr Index place(int axis, Index index) const {
    return modulo(index - (axis == 0 ? shift : 0), points(axis)) - margin[axis];
  }
  [[nodiscard]] constexpr Index3 place(const Index3& index) const {
    return {place(0, index[0]), place(1, index[1]), place(2, index[2])};
  }
  [[nodiscard]] constexpr Index index(int axis, Index at) const {
    return modulo(at + margin[axis] + (axis == 0 ? shift : 0), points(axis));
  }
  [[nodiscard]] constexpr Index3 index(const Index3& at) const {
    return {index(0, at[0]), index(1, at[1]), index(2, at[2])};
  }

  /// The places of a subdomain that lie in the box before the window moves.
  [[nodiscard]] constexpr Box first_places(const Box& own) const {
    return intersect(own.relative_to(margin), box_of(cells));
  }

  /// The parts of a subdomain that have these `places`, counted from its first node. The ring's
  /// seam can cut them in two.
  [[nodiscard]] std::vector<Box> pieces(const Box& own, const Box& places) const {
    const Index first = index(0, places.lo[0]);
    const Box stored = places.relative_to(minus({}, margin));
    std::vector<Box> found;
    for (const Index begin : {first, first - points(0)}) {
      const Box piece = intersect(own, stored.with(0, begin, begin + places.extent(0)));
      if (!piece.empty()) found.push_back(piece.relative_to(own.lo));
    }
    return found;
  }

  /// The planes of a subdomain and its guards that have this place along x, counted likewise.
  [[nodiscard]] std::vector<Index> planes(const Box& own, Index guard, Index at) const {
    std::vector<Index> found;
    for (Index i = modulo(index(0, at) - own.lo[0] + guard, points(0)) - guard;
         i < own.extent(0) + guard; i += points(0))
      found.push_back(i);
    return found;
  }
};

}  // namespace ridgepoint::pic

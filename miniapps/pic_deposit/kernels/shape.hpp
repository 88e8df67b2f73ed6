// Particle shapes: B-splines of orders 0 to 3, for numbers or packs of them.
//
// A particle of order p touches p + 1 nodes along an axis. Its home cell is the stretch over which
// these stay the same: from node h to h + 1 at odd orders, and from h - 1/2 to h + 1/2 at even
// ones. The first node is h - p / 2, rounded as integers are. The p staggered points between those
// nodes are what the shape of order p - 1 touches, at the same offset.
#pragma once

#include "common/simd/scalar.hpp"
#include "miniapps/pic_deposit/kernels/data.hpp"

namespace ridgepoint::pic {

/// The position in cells is home + offset - home_shift(order).
constexpr double home_shift(int order) { return order % 2 == 0 ? 0.5 : 0; }

/// As many as the widest footprint can reach beyond a home cell.
constexpr Index guard_cells(int order) { return order / 2 + 2; }

template <int order, class V>
KOKKOS_FORCEINLINE_FUNCTION std::array<V, order + 1> shape(const V& x) {
  static_assert(0 <= order && order <= 3);
  if constexpr (order == 0) {
    return {V(1)};
  } else if constexpr (order == 1) {
    return {V(1) - x, x};
  } else if constexpr (order == 2) {
    const V y = V(1) - x;
    return {V(0.5) * y * y, mul_add(x, y, V(0.5)), V(0.5) * x * x};
  } else {
    const V y = V(1) - x;
    const V xx = x * x;
    const V yy = y * y;
    return {V(1.0 / 6) * y * yy, mul_sub(xx, mul_sub(V(0.5), x, V(1)), V(2.0 / 3)),
            mul_sub(yy, mul_sub(V(0.5), y, V(1)), V(2.0 / 3)), V(1.0 / 6) * x * xx};
  }
}

/// An offset from -1 to 2, as seen from the cell that it lies in.
template <class V>
struct Rehomed {
  V down;  ///< 1 if that is the cell below, and otherwise 0
  V up;
  V offset;

  KOKKOS_FORCEINLINE_FUNCTION explicit Rehomed(const V& x)
      : down(one_if_less(x, V(0))), up(one_if_less(V(1), x)), offset(x + (down - up)) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION V cells() const { return up - down; }
};

}  // namespace ridgepoint::pic

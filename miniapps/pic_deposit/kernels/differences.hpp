// Shapes in the basis of forward differences, which makes the work on a cell's particles cheaper.
//
// The sum of shape[i] f[i] over a cell's nodes is also the sum of g[m] D^m f[0], where D is the
// forward difference and g[0] = 1. So a gather that has taken a cell's differences once spares a
// multiplication in every sum. A deposit runs the other way: it sums the g[m] over the cell's
// particles, and applies the transpose of the differences once.
#pragma once

#include "common/simd/pack.hpp"

namespace ridgepoint::pic {

/// g[1] to g[order].
template <int order, class V>
RIDGEPOINT_INLINE std::array<V, order> difference_weights(const V& x) {
  static_assert(1 <= order && order <= 3);
  const V half = V(0.5) * x;
  if constexpr (order == 1) {
    return {x};
  } else if constexpr (order == 2) {
    return {x + V(0.5), half * x};
  } else {
    const V square = half * x;
    return {x + V(1), square + (half + V(1.0 / 6)), square * (V(1.0 / 3) * x)};
  }
}

/// Turns `count` values, `pitch` apart, into D^m of the first.
template <int count, class V>
RIDGEPOINT_INLINE void take_differences(V* values, int pitch) {
#pragma GCC unroll 3
  for (int m = 1; m < count; ++m) {
#pragma GCC unroll 3
    for (int n = count - 1; n >= m; --n)
      values[n * pitch] = values[n * pitch] - values[(n - 1) * pitch];
  }
}

/// Its transpose, which turns sums of g[m] into sums of shape[m].
template <int count, class V>
RIDGEPOINT_INLINE void spread_differences(V* values, int pitch) {
#pragma GCC unroll 3
  for (int m = count - 1; m >= 1; --m) {
#pragma GCC unroll 3
    for (int n = m; n < count; ++n)
      values[(n - 1) * pitch] = values[(n - 1) * pitch] - values[n * pitch];
  }
}

}  // namespace ridgepoint::pic

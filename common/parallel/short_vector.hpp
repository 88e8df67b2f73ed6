// A few neighbouring numbers that one thread of a GPU loads with one instruction.
//
// A GPU hides the latency of its memory by the bytes that it has in flight. A thread that asks for
// 16 bytes at a time has four times as many as one that asks for a float, and works out a quarter
// of the addresses. The arithmetic is still scalar, and rounds as that of single numbers does.
#pragma once

#include "common/base/box.hpp"
#include "common/simd/scalar.hpp"

namespace ridgepoint {

template <class T>
inline constexpr int lanes_in_a_load = 16 / sizeof(T);

/// The lanes from `begin` up to `end`. Either may lie outside the vector.
struct LaneRange {
  int begin;
  int end;

  /// Those that are in a box, of a vector that starts at x = `first`.
  static constexpr LaneRange within(const Box& box, Index first) {
    return {static_cast<int>(box.lo[0] - first), static_cast<int>(box.hi[0] - first)};
  }
  [[nodiscard]] constexpr bool contains(int lane) const { return begin <= lane && lane < end; }
};

/// Its loads and stores need addresses that are multiples of its size.
template <class T, int count = lanes_in_a_load<T>>
struct alignas(count * sizeof(T)) ShortVector {
  static constexpr int lanes = count;

  std::array<T, lanes> values;

  ShortVector() = default;
  KOKKOS_FORCEINLINE_FUNCTION explicit ShortVector(T value) {
    for (T& each : values) each = value;
  }

  /// The vector of `value_of(lane)`.
  template <class Function>
  KOKKOS_FORCEINLINE_FUNCTION static ShortVector of(const Function& value_of) {
    ShortVector result;
    RIDGEPOINT_UNROLL(4)
    for (int lane = 0; lane < lanes; ++lane) result.values[lane] = value_of(lane);
    return result;
  }

  KOKKOS_FORCEINLINE_FUNCTION static ShortVector load(const T* from) {
    return *reinterpret_cast<const ShortVector*>(from);
  }

  /// The numbers from `from + shift` on, out of two whole vectors. `shift` has to be a constant;
  /// the compiler then loads each vector once for all the shifts of a stencil.
  KOKKOS_FORCEINLINE_FUNCTION static ShortVector load(const T* from, int shift) {
    const int skipped = shift & (lanes - 1);
    const ShortVector low = load(from + (shift - skipped));
    if (skipped == 0) return low;
    const ShortVector high = load(from + (shift - skipped + lanes));
    return of(
        [&](int lane) { return (lane + skipped < lanes ? low : high)[(lane + skipped) % lanes]; });
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(T* to) const {
    *reinterpret_cast<ShortVector*>(to) = *this;
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(T* to, LaneRange range) const {
    if (range.begin <= 0 && range.end >= lanes) return store(to);
    RIDGEPOINT_UNROLL(4)
    for (int lane = 0; lane < lanes; ++lane) {
      if (range.contains(lane)) to[lane] = values[lane];
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION T operator[](int lane) const { return values[lane]; }

  KOKKOS_FORCEINLINE_FUNCTION friend ShortVector operator+(ShortVector a, ShortVector b) {
    return of([&](int lane) { return a[lane] + b[lane]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION friend ShortVector operator-(ShortVector a, ShortVector b) {
    return of([&](int lane) { return a[lane] - b[lane]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION friend ShortVector operator*(ShortVector a, ShortVector b) {
    return of([&](int lane) { return a[lane] * b[lane]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION friend ShortVector mul_add(ShortVector a, ShortVector b,
                                                         ShortVector c) {
    return of([&](int lane) { return ridgepoint::mul_add(a[lane], b[lane], c[lane]); });
  }
};

}  // namespace ridgepoint

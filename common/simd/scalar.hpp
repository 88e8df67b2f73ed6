// The scalar twin of what pack.hpp offers, so that one formula can serve both and round alike.
#pragma once

#include <Kokkos_Macros.hpp>

#include <cmath>
#include <concepts>

/// Before a loop of at most `turns` turns, in code that a GPU may run.
#define RIDGEPOINT_PRAGMA(text) _Pragma(#text)
#if defined(__CUDA_ARCH__)
#define RIDGEPOINT_UNROLL(turns) RIDGEPOINT_PRAGMA(unroll)
#elif defined(__NVCC__)
#define RIDGEPOINT_UNROLL(turns)
#else
#define RIDGEPOINT_UNROLL(turns) RIDGEPOINT_PRAGMA(GCC unroll turns)
#endif

/// Before a loop whose copies would only lengthen the code.
#if defined(__NVCC__)
#define RIDGEPOINT_ROLLED
#else
#define RIDGEPOINT_ROLLED RIDGEPOINT_PRAGMA(GCC unroll 1)
#endif

namespace ridgepoint {

#if defined(__FMA__) || defined(__AVX512F__) || defined(__ARM_FEATURE_FMA) || \
    defined(__FP_FAST_FMA) || defined(RIDGEPOINT_GPU)
inline constexpr bool has_fused_multiply_add = true;
#else
inline constexpr bool has_fused_multiply_add = false;
#endif

/// a * b + c, with one rounding if the processor can do that.
template <std::floating_point T>
KOKKOS_FORCEINLINE_FUNCTION T mul_add(T a, T b, T c) {
  if constexpr (has_fused_multiply_add) {
    return std::fma(a, b, c);
  } else {
    return a * b + c;
  }
}

/// c - a * b, likewise.
template <std::floating_point T>
KOKKOS_FORCEINLINE_FUNCTION T mul_sub(T a, T b, T c) {
  return mul_add(-a, b, c);
}

template <std::floating_point T>
KOKKOS_FORCEINLINE_FUNCTION T one_if_less(T a, T b) {
  return a < b ? T{1} : T{0};
}

/// A NaN gives `low`, so that the result is safe as an index.
template <std::floating_point T>
KOKKOS_FORCEINLINE_FUNCTION T clamped(T value, T low, T high) {
  const T above = value > low ? value : low;
  return above < high ? above : high;
}

}  // namespace ridgepoint

// Functions of packs of doubles, each of which rounds as the scalar one of that name does.
#pragma once

#include <array>
#include <bit>

#include "common/simd/pack.hpp"

namespace ridgepoint::simd {

using Doubles = Pack<double>;

namespace detail {

template <class Function>
RIDGEPOINT_INLINE Doubles each_lane(const Doubles& pack, Function function) {
  Doubles::Register values = pack.in_register();
  for (int n = 0; n < Doubles::lanes; ++n) values[n] = function(values[n]);
  return Doubles::of(values);
}

}  // namespace detail

RIDGEPOINT_INLINE Doubles sqrt(const Doubles& a) {
#if defined(__AVX512F__) && !defined(RIDGEPOINT_SIMD_BYTES)
  return Doubles::of(_mm512_maskz_sqrt_pd(0xFF, a.in_register()));
#elif defined(__FMA__) && !defined(RIDGEPOINT_SIMD_BYTES)
  return Doubles::of(_mm256_sqrt_pd(a.in_register()));
#else
  return detail::each_lane(a, [](double x) { return std::sqrt(x); });
#endif
}

RIDGEPOINT_INLINE Doubles floor(const Doubles& a) {
#if defined(__AVX512F__) && !defined(RIDGEPOINT_SIMD_BYTES) && defined(__OPTIMIZE__)
  return Doubles::of(_mm512_maskz_roundscale_pd(0xFF, a.in_register(), _MM_FROUND_FLOOR));
#elif defined(__FMA__) && !defined(__AVX512F__) && !defined(RIDGEPOINT_SIMD_BYTES)
  return Doubles::of(_mm256_floor_pd(a.in_register()));
#else
  return detail::each_lane(a, [](double x) { return std::floor(x); });
#endif
}

RIDGEPOINT_INLINE Doubles abs(const Doubles& a) {
  using Bits [[gnu::vector_size(sizeof(Doubles))]] = std::int64_t;
  return Doubles::of(Doubles::Register(Bits(a.in_register()) & INT64_MAX));
}

RIDGEPOINT_INLINE Doubles clamped(const Doubles& value, const Doubles& low, const Doubles& high) {
  const Doubles::Register above =
      value.in_register() > low.in_register() ? value.in_register() : low.in_register();
  return Doubles::of(above < high.in_register() ? above : high.in_register());
}

/// For whole numbers that fit.
RIDGEPOINT_INLINE std::array<int, Doubles::lanes> integers(const Doubles& a) {
  using Integers [[gnu::vector_size(sizeof(Doubles) / 2)]] = int;
  return std::bit_cast<std::array<int, Doubles::lanes>>(
      __builtin_convertvector(a.in_register(), Integers));
}

}  // namespace ridgepoint::simd

// Functions of packs of doubles, each of which rounds as the scalar one of that name does.
#pragma once

#include <array>
#include <bit>

#include "common/simd/pack.hpp"

namespace ridgepoint::simd {

using Doubles = Pack<double>;

namespace detail {

using Register [[gnu::vector_size(sizeof(Doubles))]] = double;

RIDGEPOINT_INLINE Register open(const Doubles& pack) { return __builtin_bit_cast(Register, pack); }
RIDGEPOINT_INLINE Doubles close(Register values) { return __builtin_bit_cast(Doubles, values); }

template <class Function>
RIDGEPOINT_INLINE Doubles each_lane(const Doubles& pack, Function function) {
  Register values = open(pack);
  for (int n = 0; n < Doubles::lanes; ++n) values[n] = function(values[n]);
  return close(values);
}

}  // namespace detail

RIDGEPOINT_INLINE Doubles sqrt(const Doubles& a) {
#if defined(__AVX512F__) && !defined(RIDGEPOINT_SIMD_BYTES)
  return detail::close(_mm512_maskz_sqrt_pd(0xFF, detail::open(a)));
#elif defined(__FMA__) && !defined(RIDGEPOINT_SIMD_BYTES)
  return detail::close(_mm256_sqrt_pd(detail::open(a)));
#else
  return detail::each_lane(a, [](double x) { return std::sqrt(x); });
#endif
}

RIDGEPOINT_INLINE Doubles floor(const Doubles& a) {
#if defined(__AVX512F__) && !defined(RIDGEPOINT_SIMD_BYTES) && defined(__OPTIMIZE__)
  return detail::close(_mm512_maskz_roundscale_pd(0xFF, detail::open(a), _MM_FROUND_FLOOR));
#elif defined(__FMA__) && !defined(__AVX512F__) && !defined(RIDGEPOINT_SIMD_BYTES)
  return detail::close(_mm256_floor_pd(detail::open(a)));
#else
  return detail::each_lane(a, [](double x) { return std::floor(x); });
#endif
}

RIDGEPOINT_INLINE Doubles abs(const Doubles& a) {
  using Bits [[gnu::vector_size(sizeof(Doubles))]] = std::int64_t;
  return __builtin_bit_cast(Doubles, __builtin_bit_cast(Bits, a) & INT64_MAX);
}

RIDGEPOINT_INLINE Doubles clamped(const Doubles& value, const Doubles& low, const Doubles& high) {
  using detail::open;
  const detail::Register above = open(value) > open(low) ? open(value) : open(low);
  return detail::close(above < open(high) ? above : open(high));
}

/// For whole numbers that fit.
RIDGEPOINT_INLINE std::array<int, Doubles::lanes> integers(const Doubles& a) {
  using Integers [[gnu::vector_size(sizeof(Doubles) / 2)]] = int;
  return std::bit_cast<std::array<int, Doubles::lanes>>(
      __builtin_convertvector(detail::open(a), Integers));
}

}  // namespace ridgepoint::simd

// Explicit SIMD, generic in the vector width. All intrinsics of the project live in this folder,
// each with a portable fallback. It is slow to compile: include it in kernels only.
#pragma once

#if defined(__FMA__) || defined(__AVX512F__)
#include <immintrin.h>
#endif

#include <array>
#include <experimental/simd>
#include <type_traits>

#include "common/simd/scalar.hpp"
#include "common/simd/width.hpp"

/// For the small functions that a tuned loop is made of. GCC's own limits would stop short. With
/// sanitizers, the unrolled loops would take ten times as long to compile.
#if defined(RIDGEPOINT_SANITIZED)
#define RIDGEPOINT_INLINE inline
#define RIDGEPOINT_INLINE_LAMBDA
#else
#define RIDGEPOINT_INLINE [[gnu::always_inline]] inline
#define RIDGEPOINT_INLINE_LAMBDA __attribute__((always_inline))
#endif

namespace ridgepoint::simd {

inline constexpr int widest_register = sizeof(std::experimental::native_simd<float>);

/// `lane_count` numbers. Any power of two works on any machine; a lane gives what the same
/// scalar code would, bit for bit.
template <class T, int lane_count = native_lanes<T>>
class Pack {
  using Vector = std::experimental::simd<T, std::experimental::simd_abi::deduce_t<T, lane_count>>;
  static constexpr bool fits_a_register = std::is_trivially_copyable_v<Vector>;

 public:
  static constexpr int lanes = lane_count;
  /// For shuffles and selections. Under Clang, libstdc++ 12's where() is wrong with AVX-512 masks.
  using Register [[gnu::vector_size(lanes * sizeof(T))]] = T;

  Pack() = default;
  RIDGEPOINT_INLINE explicit Pack(T value) : values_(value) {}

  RIDGEPOINT_INLINE static Pack of(Register values) {
    if constexpr (fits_a_register) {
      return Pack(__builtin_bit_cast(Vector, values));
    } else {
      return load(__builtin_bit_cast(std::array<T, lanes>, values).data());
    }
  }

  [[nodiscard]] RIDGEPOINT_INLINE Register in_register() const {
    if constexpr (fits_a_register) {
      return __builtin_bit_cast(Register, values_);
    } else {
      std::array<T, lanes> values;
      store(values.data());
      return __builtin_bit_cast(Register, values);
    }
  }

  // Any address will do, but one that straddles two cache lines costs two accesses.
  RIDGEPOINT_INLINE static Pack load(const T* from) {
    return Pack(Vector(from, std::experimental::element_aligned));
  }

  /// The same as load(from + shift), for a stencil that takes many shifts of one aligned address.
  /// Some are then shuffled out of two loads that they share, which spares the load ports.
  RIDGEPOINT_INLINE static Pack load_shifted(const T* from, int shift) {
#if defined(__AVX2__)
    if constexpr (std::is_same_v<T, float> && lanes == 8) {
      const __m256i low = _mm256_castps_si256(_mm256_loadu_ps(from));
      const auto high = [&]() RIDGEPOINT_INLINE_LAMBDA {
        return _mm256_castps_si256(_mm256_loadu_ps(from + 4));
      };
      if (shift == 1) return Pack(Vector(_mm256_castsi256_ps(_mm256_alignr_epi8(high(), low, 4))));
      if (shift == 2) return Pack(Vector(_mm256_castsi256_ps(_mm256_alignr_epi8(high(), low, 8))));
      if (shift == 3) return Pack(Vector(_mm256_castsi256_ps(_mm256_alignr_epi8(high(), low, 12))));
      if (shift == 4) return Pack(Vector(_mm256_castsi256_ps(high())));
      if (shift == 0) return Pack(Vector(_mm256_castsi256_ps(low)));
    }
#endif
    return load(from + shift);
  }

  /// The lanes from `shift` on, of two packs that lie one after the other. It is one or two
  /// instructions if the compiler can see the shift, which has to be below `lanes`.
  template <int candidate = 0>
  RIDGEPOINT_INLINE static Pack window(const Pack& low, const Pack& high, int shift) {
    if constexpr (candidate + 1 < lanes) {
      if (shift != candidate) return window<candidate + 1>(low, high, shift);
    }
#if defined(__AVX512F__)
    if constexpr (lanes * sizeof(T) == 64) {
      return __builtin_bit_cast(
          Pack,
          _mm512_maskz_alignr_epi32(0xFFFF, __builtin_bit_cast(__m512i, high),
                                    __builtin_bit_cast(__m512i, low), candidate * sizeof(T) / 4));
    }
#endif
    return shuffle<candidate>(low, high, std::make_integer_sequence<int, lanes>());
  }

  RIDGEPOINT_INLINE void store(T* to) const {
    values_.copy_to(to, std::experimental::element_aligned);
  }

  /// A store that goes past the caches, to an aligned address. Call finish_streaming() before
  /// another core reads it.
  RIDGEPOINT_INLINE void stream(T* to) const {
    [[maybe_unused]] auto* const words = reinterpret_cast<float*>(to);
#if defined(__AVX512F__)
    if constexpr (sizeof(Register) == 64)
      return _mm512_stream_ps(words, __builtin_bit_cast(__m512, in_register()));
#endif
#if defined(__FMA__)
    if constexpr (sizeof(Register) == 32)
      return _mm256_stream_ps(words, __builtin_bit_cast(__m256, in_register()));
#endif
    store(to);
  }

  RIDGEPOINT_INLINE friend Pack operator+(const Pack& a, const Pack& b) {
    return Pack(a.values_ + b.values_);
  }
  RIDGEPOINT_INLINE friend Pack operator-(const Pack& a, const Pack& b) {
    return Pack(a.values_ - b.values_);
  }
  RIDGEPOINT_INLINE friend Pack operator-(const Pack& a) { return Pack(-a.values_); }
  RIDGEPOINT_INLINE friend Pack operator*(const Pack& a, const Pack& b) {
    return Pack(a.values_ * b.values_);
  }
  RIDGEPOINT_INLINE friend Pack operator/(const Pack& a, const Pack& b) {
    return Pack(a.values_ / b.values_);
  }
  RIDGEPOINT_INLINE friend Pack mul_add(const Pack& a, const Pack& b, const Pack& c) {
    return Pack(fused<false>(a.values_, b.values_, c.values_));
  }
  RIDGEPOINT_INLINE friend Pack mul_sub(const Pack& a, const Pack& b, const Pack& c) {
    return Pack(fused<true>(a.values_, b.values_, c.values_));
  }

  /// The same pack, which has to be in a register at this point of the code. It costs nothing. It
  /// keeps a tuned loop in the order in which it is written, and a value that is used several times
  /// from being loaded for each.
  RIDGEPOINT_INLINE friend Pack pinned(const Pack& pack) {
    constexpr int bytes = lanes * sizeof(T);
    if constexpr (bytes >= 16 && bytes <= widest_register) {
      Register bits = pack.in_register();
#if defined(__x86_64__)
      asm volatile("" : "+v"(bits));
#elif defined(__aarch64__)
      asm volatile("" : "+w"(bits));
#endif
      return of(bits);
    } else {
      return pack;
    }
  }

  /// Like pinned(), but the compiler may still move it, and merge equal ones.
  RIDGEPOINT_INLINE friend Pack held(Pack pack) {
#if defined(__x86_64__)
    constexpr int bytes = lanes * sizeof(T);
    if constexpr (bytes >= 16 && bytes <= widest_register) {
      Register bits = pack.in_register();
      asm("" : "+v"(bits));
      pack = of(bits);
    }
#endif
    return pack;
  }

  /// `value`, with zero in the lanes where `test` is zero.
  RIDGEPOINT_INLINE friend Pack unless_zero(const Pack& test, const Pack& value) {
    return of(test.in_register() == T{} ? Register{} : value.in_register());
  }

  RIDGEPOINT_INLINE friend Pack larger(const Pack& a, const Pack& b) {
    return of(a.in_register() > b.in_register() ? a.in_register() : b.in_register());
  }

  /// 1 in the lanes where a < b, and 0 in the others.
  RIDGEPOINT_INLINE friend Pack one_if_less(const Pack& a, const Pack& b) {
    return of(a.in_register() < b.in_register() ? Register{} + T{1} : Register{});
  }

  /// Bit n is set if lane n of a is less than that of b.
  RIDGEPOINT_INLINE friend unsigned lanes_less(const Pack& a, const Pack& b) {
    [[maybe_unused]] constexpr bool single = std::is_same_v<T, float>;
    [[maybe_unused]] constexpr int bytes = lanes * sizeof(T);
#if defined(__AVX512F__)
    if constexpr (bytes == 64 && single)
      return _mm512_cmp_ps_mask(__m512(a.values_), __m512(b.values_), _CMP_LT_OQ);
    if constexpr (bytes == 64 && !single)
      return _mm512_cmp_pd_mask(__m512d(a.values_), __m512d(b.values_), _CMP_LT_OQ);
#endif
#if defined(__FMA__)
    if constexpr (bytes == 32 && single)
      return _mm256_movemask_ps(_mm256_cmp_ps(__m256(a.values_), __m256(b.values_), _CMP_LT_OQ));
    if constexpr (bytes == 32 && !single)
      return _mm256_movemask_pd(_mm256_cmp_pd(__m256d(a.values_), __m256d(b.values_), _CMP_LT_OQ));
#endif
    unsigned bits = 0;
    for (int n = 0; n < lanes; ++n) bits |= a.values_[n] < b.values_[n] ? 1U << n : 0U;
    return bits;
  }

  /// 1 / sqrt(a) to at least 11 bits, which differ between processors. Outside the range of a float
  /// it may be infinite or zero.
  RIDGEPOINT_INLINE friend Pack rough_inverse_sqrt(const Pack& a) {
    [[maybe_unused]] constexpr bool is_double = std::is_same_v<T, double>;
#if defined(__AVX512F__)
    if constexpr (is_double && lanes == 8)
      return Pack(Vector(_mm512_maskz_rsqrt14_pd(0xFF, __m512d(a.values_))));
    if constexpr (!is_double && lanes == 16)
      return Pack(Vector(_mm512_maskz_rsqrt14_ps(0xFFFF, __m512(a.values_))));
#endif
#if defined(__FMA__)
    if constexpr (is_double && lanes == 4)
      return Pack(Vector(_mm256_cvtps_pd(_mm_rsqrt_ps(_mm256_cvtpd_ps(__m256d(a.values_))))));
    if constexpr (!is_double && lanes == 8) return Pack(Vector(_mm256_rsqrt_ps(__m256(a.values_))));
#endif
    return Pack(T{1} / sqrt(a.values_));
  }

 private:
  RIDGEPOINT_INLINE explicit Pack(const Vector& values) : values_(values) {}

  template <int shift, int... lane>
  RIDGEPOINT_INLINE static Pack shuffle(const Pack& low, const Pack& high,
                                        std::integer_sequence<int, lane...> /*lanes*/) {
    return of(__builtin_shufflevector(low.in_register(), high.in_register(), (shift + lane)...));
  }

  // The library's fma() works lane by lane, and the compiler does not always put it back together.
  // A negation of its own would be shared between products, and cost an instruction and a register.
  template <bool subtract>
  RIDGEPOINT_INLINE static Vector fused(const Vector& a, const Vector& b, const Vector& c) {
    [[maybe_unused]] constexpr bool single = std::is_same_v<T, float>;
    [[maybe_unused]] constexpr int bytes = lanes * sizeof(T);
#define RIDGEPOINT_FUSED(prefix, suffix, Native)                              \
  Vector(subtract ? prefix##_fnmadd_##suffix(Native(a), Native(b), Native(c)) \
                  : prefix##_fmadd_##suffix(Native(a), Native(b), Native(c)))
#if defined(__AVX512F__)
    if constexpr (bytes == 64 && single) return RIDGEPOINT_FUSED(_mm512, ps, __m512);
    if constexpr (bytes == 64 && !single) return RIDGEPOINT_FUSED(_mm512, pd, __m512d);
#endif
#if defined(__FMA__)
    if constexpr (bytes == 32 && single) return RIDGEPOINT_FUSED(_mm256, ps, __m256);
    if constexpr (bytes == 32 && !single) return RIDGEPOINT_FUSED(_mm256, pd, __m256d);
    if constexpr (bytes == 16 && single) return RIDGEPOINT_FUSED(_mm, ps, __m128);
    if constexpr (bytes == 16 && !single) return RIDGEPOINT_FUSED(_mm, pd, __m128d);
#endif
#undef RIDGEPOINT_FUSED
    if constexpr (has_fused_multiply_add) {
      return std::experimental::fma(subtract ? -a : a, b, c);
    } else {
      return subtract ? c - a * b : a * b + c;
    }
  }

  Vector values_;
};

/// The same as for a pack.
template <std::floating_point T>
RIDGEPOINT_INLINE T pinned(T value) {
#if defined(__x86_64__)
  asm volatile("" : "+v"(value));
#elif defined(__aarch64__)
  asm volatile("" : "+w"(value));
#else
  asm volatile("" : "+r"(value));
#endif
  return value;
}

RIDGEPOINT_INLINE void finish_streaming() {
#if defined(__FMA__) || defined(__AVX512F__)
  _mm_sfence();
#endif
}

/// Starts to bring a cache line in. Any address is harmless.
RIDGEPOINT_INLINE void prefetch(const void* address) { __builtin_prefetch(address); }

/// The same for a line that is needed later, and so should stay out of L1. On AMD's processors,
/// which alone have SSE4a, the plain prefetch serves better even then.
RIDGEPOINT_INLINE void prefetch_far(const void* address) {
#ifdef __SSE4A__
  prefetch(address);
#else
  __builtin_prefetch(address, 0, 2);
#endif
}

/// A pointer or an integer, of which the compiler forgets where it came from. It costs nothing,
/// and keeps address arithmetic as it is written.
template <class T>
RIDGEPOINT_INLINE T opaque(T value) {
  asm("" : "+r"(value));
  return value;
}

}  // namespace ridgepoint::simd

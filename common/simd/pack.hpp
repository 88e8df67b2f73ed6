// Explicit SIMD, generic in the vector width. All intrinsics of the project live in this header,
// each with a portable fallback. It is slow to compile: include it in kernels only.
#pragma once

#if defined(__FMA__) || defined(__AVX512F__)
#include <immintrin.h>
#endif

#include <experimental/simd>
#include <type_traits>

#include "common/simd/scalar.hpp"
#include "common/simd/width.hpp"

/// For the small functions that a tuned loop is made of. GCC's own limits would stop short.
#define RIDGEPOINT_INLINE [[gnu::always_inline]] inline
#define RIDGEPOINT_INLINE_LAMBDA __attribute__((always_inline))

namespace ridgepoint::simd {

/// `lane_count` numbers. Any power of two works on any machine; a lane gives what the same
/// scalar code would, bit for bit.
template <class T, int lane_count = native_lanes<T>>
class Pack {
  using Vector = std::experimental::simd<T, std::experimental::simd_abi::deduce_t<T, lane_count>>;

 public:
  static constexpr int lanes = lane_count;

  Pack() = default;
  RIDGEPOINT_INLINE explicit Pack(T value) : values_(value) {}

  // Any address will do, but one that straddles two cache lines costs two accesses.
  RIDGEPOINT_INLINE static Pack load(const T* from) {
    return Pack(Vector(from, std::experimental::element_aligned));
  }
  RIDGEPOINT_INLINE void store(T* to) const {
    values_.copy_to(to, std::experimental::element_aligned);
  }

  T operator[](int lane) const { return values_[lane]; }

  RIDGEPOINT_INLINE friend Pack operator+(const Pack& a, const Pack& b) {
    return Pack(a.values_ + b.values_);
  }
  RIDGEPOINT_INLINE friend Pack operator-(const Pack& a, const Pack& b) {
    return Pack(a.values_ - b.values_);
  }
  RIDGEPOINT_INLINE friend Pack operator*(const Pack& a, const Pack& b) {
    return Pack(a.values_ * b.values_);
  }
  RIDGEPOINT_INLINE friend Pack operator/(const Pack& a, const Pack& b) {
    return Pack(a.values_ / b.values_);
  }
  RIDGEPOINT_INLINE friend Pack mul_add(const Pack& a, const Pack& b, const Pack& c) {
    return Pack(fused(a.values_, b.values_, c.values_));
  }

 private:
  RIDGEPOINT_INLINE explicit Pack(const Vector& values) : values_(values) {}

  // The library's fma() works lane by lane, and the compiler does not always put it back together.
  RIDGEPOINT_INLINE static Vector fused(const Vector& a, const Vector& b, const Vector& c) {
    [[maybe_unused]] constexpr bool single = std::is_same_v<T, float>;
    [[maybe_unused]] constexpr int bytes = lanes * sizeof(T);
#if defined(__AVX512F__)
    if constexpr (bytes == 64 && single)
      return Vector(_mm512_fmadd_ps(__m512(a), __m512(b), __m512(c)));
    if constexpr (bytes == 64 && !single)
      return Vector(_mm512_fmadd_pd(__m512d(a), __m512d(b), __m512d(c)));
#endif
#if defined(__FMA__)
    if constexpr (bytes == 32 && single)
      return Vector(_mm256_fmadd_ps(__m256(a), __m256(b), __m256(c)));
    if constexpr (bytes == 32 && !single)
      return Vector(_mm256_fmadd_pd(__m256d(a), __m256d(b), __m256d(c)));
#endif
    if constexpr (has_fused_multiply_add) {
      return std::experimental::fma(a, b, c);
    } else {
      return a * b + c;
    }
  }

  Vector values_;
};

/// Starts to bring a cache line in. Any address is harmless.
RIDGEPOINT_INLINE void prefetch(const void* address) { __builtin_prefetch(address); }

/// Makes the compiler forget what it knows of a pointer, at no cost. It then steps this one
/// register through a stencil's rows, where it would keep a pointer to each and spill them.
template <class T>
RIDGEPOINT_INLINE void keep_in_one_register(T*& pointer) {
  asm("" : "+r"(pointer));
}

}  // namespace ridgepoint::simd

// The V-list's arithmetic at one frequency, with `Value` a number or a SIMD pack of frequencies.
#pragma once

#include "common/simd/scalar.hpp"
#include "miniapps/pvfmm_vlist/kernels/spectra.hpp"

namespace ridgepoint::fmm {

/// A GPU loads two aligned numbers with one instruction.
template <class Value>
struct alignas((is_gpu_build ? 2 : 1) * alignof(Value)) Complex {
  Value re;
  Value im;

  KOKKOS_FORCEINLINE_FUNCTION friend Complex operator+(const Complex& a, const Complex& b) {
    return {a.re + b.re, a.im + b.im};
  }
  KOKKOS_FORCEINLINE_FUNCTION friend Complex operator-(const Complex& a, const Complex& b) {
    return {a.re - b.re, a.im - b.im};
  }
};

/// sum + a b, for a real a.   4 flops
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Complex<Value> plus_real(const Complex<Value>& sum, const Value& a,
                                                     const Complex<Value>& b) {
  return {mul_add(a, b.re, sum.re), mul_add(a, b.im, sum.im)};
}

/// sum + i a b.   4 flops
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Complex<Value> plus_imaginary(const Complex<Value>& sum, const Value& a,
                                                          const Complex<Value>& b) {
  return {mul_sub(a, b.im, sum.re), mul_add(a, b.re, sum.im)};
}

/// sum += a b
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION void add_product(Complex<Value>& sum, const Complex<Value>& a,
                                             const Complex<Value>& b) {
  sum = plus_imaginary(plus_real(sum, a.re, b), a.im, b);
}

}  // namespace ridgepoint::fmm

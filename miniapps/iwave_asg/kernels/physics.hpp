// The scheme at one point. Every variant uses these formulas, with `Value` a number or a SIMD
// pack of them, and so all variants round alike.
//
//   dv/dt = -b grad p        dp/dt = -K div v
//
// Flops count each add, subtract and multiply here as one, and a mul_add as two.
#pragma once

#include "common/simd/scalar.hpp"

namespace ridgepoint::iwave {

/// The derivative midway between `f(0)` and `f(1)`, times h / c_1.   3 R - 2 flops
template <class Ratios, class Samples>
KOKKOS_FORCEINLINE_FUNCTION auto staggered_difference(int radius, const Ratios& ratio, Samples f) {
  auto sum = f(1) - f(0);
  using Value = decltype(sum);
  for (int m = 2; m <= radius; ++m) sum = mul_add(Value(ratio[m - 1]), f(m) - f(1 - m), sum);
  return sum;
}

template <int radius, class Ratios, class Samples>
KOKKOS_FORCEINLINE_FUNCTION auto staggered_difference(const Ratios& ratio, Samples f) {
  return staggered_difference(radius, ratio, f);
}

/// Advances a memory variable, and returns the derivative as the layer stretches it.   4 flops
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Value absorb(Value difference, Value& memory, Value decay, Value gain) {
  memory = mul_add(decay, memory, gain * difference);
  return difference + memory;
}

/// One component, which lies between the nodes that have the two buoyancies.   4 flops
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Value next_velocity(Value velocity, Value buoyancy_behind,
                                                Value buoyancy_ahead, Value scale,
                                                Value difference) {
  return mul_add((buoyancy_behind + buoyancy_ahead) * scale, difference, velocity);
}

/// One axis' share of the divergence. The shares are added in the order z, y, x.   3 flops
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Value next_pressure(Value pressure, Value bulk_modulus, Value scale,
                                                Value difference) {
  return mul_add(bulk_modulus * scale, difference, pressure);
}

}  // namespace ridgepoint::iwave

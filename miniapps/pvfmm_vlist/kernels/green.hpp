// One source acting on one target, with `Value` a number or SIMD packs of them. With d the vector
// from the source to the target, and r its length:
//
//   Laplace   phi = q / r      grad phi = -q d / r^3
//   Stokes    u = f / r + (f . d) d / r^3
//
// The factors 1 / (4 pi) and 1 / (8 pi viscosity) are applied once, at the end. Flops count each
// add, subtract and multiply as one, a mul_add as two, and 1 / sqrt as two.
#pragma once

#include <array>
#include <cmath>

#include "common/simd/scalar.hpp"
#include "miniapps/pvfmm_vlist/kernels/quantity.hpp"

namespace ridgepoint::fmm {

template <class Value>
using Vector = std::array<Value, 3>;

/// 3 flops
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Vector<Value> difference(const Vector<Value>& target,
                                                     const Vector<Value>& source) {
  return {target[0] - source[0], target[1] - source[1], target[2] - source[2]};
}

/// 5 flops
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION Value squared_length(const Vector<Value>& d) {
  return mul_add(d[2], d[2], mul_add(d[1], d[1], d[0] * d[0]));
}

/// 2, 10 or 19 flops
template <Quantity quantity, class Value>
KOKKOS_FORCEINLINE_FUNCTION void add_field(const Vector<Value>& d, const Value& inverse_r,
                                           const Value* density,
                                           std::array<Value, field_components(quantity)>& field) {
  if constexpr (quantity == Quantity::potential) {
    field[0] = mul_add(density[0], inverse_r, field[0]);
  } else if constexpr (quantity == Quantity::potential_and_gradient) {
    const Value potential = density[0] * inverse_r;
    field[0] = field[0] + potential;
    const Value slope = potential * (inverse_r * inverse_r);
    for (int axis = 0; axis < 3; ++axis) field[1 + axis] = mul_sub(slope, d[axis], field[1 + axis]);
  } else {
    Value along = density[0] * d[0];
    for (int axis = 1; axis < 3; ++axis) along = mul_add(density[axis], d[axis], along);
    along = along * (inverse_r * inverse_r);
    for (int axis = 0; axis < 3; ++axis)
      field[axis] = mul_add(mul_add(along, d[axis], density[axis]), inverse_r, field[axis]);
  }
}

KOKKOS_FORCEINLINE_FUNCTION Point shifted(const Point& at, const Point& shift) {
  return {at[0] + shift[0], at[1] + shift[1], at[2] + shift[2]};
}

/// The exact pair. A source on the target contributes nothing.
template <Quantity quantity>
KOKKOS_FORCEINLINE_FUNCTION void add_pair(const Point& target, const Point& source,
                                          const double* density,
                                          std::array<double, field_components(quantity)>& field) {
  const Point d = difference(target, source);
  const double r2 = squared_length(d);
  add_field<quantity>(d, r2 > 0 ? 1 / std::sqrt(r2) : 0.0, density, field);
}

}  // namespace ridgepoint::fmm

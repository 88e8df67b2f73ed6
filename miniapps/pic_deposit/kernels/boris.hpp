// The relativistic Boris push, for numbers or packs of them.
#pragma once

#include "common/simd/scalar.hpp"
#include "miniapps/pic_deposit/kernels/data.hpp"

namespace ridgepoint::pic {

/// E and c B at a particle.
template <class V>
using FieldsAtParticle = std::array<V, field_components>;

template <std::floating_point T>
KOKKOS_FORCEINLINE_FUNCTION T inverse_sqrt(T a) {
  return 1 / std::sqrt(a);
}

/// sum + a . a
template <class V>
KOKKOS_FORCEINLINE_FUNCTION V plus_square(const V& sum, const Vector<V>& a) {
  return mul_add(a[2], a[2], mul_add(a[1], a[1], mul_add(a[0], a[0], sum)));
}

/// sum + a x b
template <class V>
KOKKOS_FORCEINLINE_FUNCTION Vector<V> plus_cross(const Vector<V>& sum, const Vector<V>& a,
                                                 const Vector<V>& b) {
  return {mul_sub(a[2], b[1], mul_add(a[1], b[2], sum[0])),
          mul_sub(a[0], b[2], mul_add(a[2], b[0], sum[1])),
          mul_sub(a[1], b[0], mul_add(a[0], b[1], sum[2]))};
}

template <class V>
KOKKOS_FORCEINLINE_FUNCTION Vector<V> times(const V& factor, const Vector<V>& a) {
  return {factor * a[0], factor * a[1], factor * a[2]};
}

/// Half a kick by E, a rotation about B, and the other half. With b = response c B, the rotation
/// is u += 2 ((gamma u + u x b) x b) / (gamma^2 + b^2), whose division need not wait for the root.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION Vector<V> boris(const Vector<V>& momentum,
                                            const FieldsAtParticle<V>& gathered,
                                            const V& response) {
  const auto kicked = [&](const Vector<V>& u) -> Vector<V> {
    return {mul_add(response, gathered[0], u[0]), mul_add(response, gathered[1], u[1]),
            mul_add(response, gathered[2], u[2])};
  };
  const Vector<V> u = kicked(momentum);
  const Vector<V> b = times(response, {gathered[3], gathered[4], gathered[5]});
  const V gamma_squared = plus_square(V(1), u);
  const V gamma = gamma_squared * inverse_sqrt(gamma_squared);
  const V turn = V(2) / plus_square(gamma_squared, b);
  return kicked(plus_cross(u, plus_cross(times(gamma, u), u, b), times(turn, b)));
}

/// The offset after a step. `courant` is c dt in cells.
template <class V>
KOKKOS_FORCEINLINE_FUNCTION Vector<V> moved(const Vector<V>& offset, const Vector<V>& momentum,
                                            const Vector<V>& courant) {
  const V slowing = inverse_sqrt(plus_square(V(1), momentum));
  return {mul_add(courant[0] * momentum[0], slowing, offset[0]),
          mul_add(courant[1] * momentum[1], slowing, offset[1]),
          mul_add(courant[2] * momentum[2], slowing, offset[2])};
}

}  // namespace ridgepoint::pic

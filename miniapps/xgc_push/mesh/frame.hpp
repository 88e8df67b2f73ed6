// Barycentric coordinates in a triangle.
#pragma once

#include "common/simd/scalar.hpp"

namespace ridgepoint::xgc {

/// Corner 0, and the gradients of the weights of corners 1 and 2.
template <class Real>
struct Frame {
  Real r, z;
  Real first_r, first_z;
  Real second_r, second_z;
};

/// Of corners 1 and 2. Corner 0 has the rest.
template <class Real>
struct Weights {
  Real first, second;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real rest() const { return Real(1) - first - second; }
};

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Weights<Real> weights_in(const Frame<Real>& frame, Real r, Real z) {
  const Real dr = r - frame.r;
  const Real dz = z - frame.z;
  return {mul_add(frame.first_r, dr, frame.first_z * dz),
          mul_add(frame.second_r, dr, frame.second_z * dz)};
}

}  // namespace ridgepoint::xgc

// The two half steps at one point, in scalar code that a GPU could run.
#pragma once

#include "miniapps/iwave_asg/kernels/physics.hpp"
#include "miniapps/iwave_asg/kernels/wavefield.hpp"

namespace ridgepoint::iwave {

/// The value `steps` points along `axis` from (i, j, k).
template <int axis, class Real>
KOKKOS_FORCEINLINE_FUNCTION Real& along(const Field<Real>& field, Index i, Index j, Index k,
                                        Index steps) {
  return field(axis == 0 ? i + steps : i, axis == 1 ? j + steps : j, axis == 2 ? k + steps : k);
}

/// A difference along `axis`, stretched if the point lies in one of that axis' layers.
template <int axis, class Real>
KOKKOS_FORCEINLINE_FUNCTION Real stretched(Real plain, const Damping<Real>& damping, Index i,
                                           Index j, Index k) {
  const Index index = axis == 0 ? i : axis == 1 ? j : k;
  if (!damping.slots.contains(index)) return plain;
  const Index slot = damping.slots.slot(index);
  return absorb(plain, along<axis>(damping.memory, i, j, k, slot - index), damping.decay(slot),
                damping.gain(slot));
}

/// The stretched difference of `field` between `behind` and `behind` + 1 points along `axis`.
template <int radius, int axis, class Real>
KOKKOS_FORCEINLINE_FUNCTION Real difference(const Wavefield<Real>& w, const Field<Real>& field,
                                            int behind, const Damping<Real>& damping, Index i,
                                            Index j, Index k) {
  const Real plain = staggered_difference<radius>(
      w.ratio, [&](int m) { return along<axis>(field, i, j, k, behind + m); });
  return stretched<axis>(plain, damping, i, j, k);
}

/// One axis' part of a half step.
template <int radius, Half half, int axis, class Real>
KOKKOS_FORCEINLINE_FUNCTION void update_along(const Wavefield<Real>& w, Index i, Index j, Index k) {
  if constexpr (half == Half::velocity) {
    const auto& [scale, damping] = w.gradient[axis];
    Real& v = w.velocity[axis](i, j, k);
    v = next_velocity(v, w.buoyancy(i, j, k), along<axis>(w.buoyancy, i, j, k, 1), scale,
                      difference<radius, axis>(w, w.pressure, 0, damping, i, j, k));
  } else {
    const auto& [scale, damping] = w.divergence[axis];
    Real& p = w.pressure(i, j, k);
    p = next_pressure(p, w.bulk_modulus(i, j, k), scale,
                      difference<radius, axis>(w, w.velocity[axis], -1, damping, i, j, k));
  }
}

template <int radius, Half half, class Real>
KOKKOS_FORCEINLINE_FUNCTION void update_point(const Wavefield<Real>& w, Index i, Index j, Index k) {
  update_along<radius, half, 2>(w, i, j, k);
  update_along<radius, half, 1>(w, i, j, k);
  update_along<radius, half, 0>(w, i, j, k);
}

}  // namespace ridgepoint::iwave

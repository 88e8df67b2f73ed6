// One step of one particle, written plainly. The variants do the same arithmetic in other orders.
#pragma once

#include "miniapps/xgc_push/kernels/electric.hpp"
#include "miniapps/xgc_push/kernels/motion.hpp"

namespace ridgepoint::xgc {

/// `fields` is a Fields, or whatever has its lookups for another type of number.
template <class Real, class Lookup>
KOKKOS_INLINE_FUNCTION State<Real> rates_at(const Lookup& fields, const State<Real>& at, Real mu) {
  const Flux<Real> psi = fields.flux(at.r, at.z);
  const Toroidal<Real> f = fields.toroidal(psi.value);
  const Magnetic<Real> magnetic = magnetic_of(psi, f, at.r);
  const Line<Real> line = line_of(psi, f, at.r, fields.spacing);
  const Foot<Real> even = foot_of(line, at.r, at.turn, at.z, 0);
  const Foot<Real> odd = foot_of(line, at.r, at.turn, at.z, 1);
  const Real per_metre = magnetic.inverse_r * Real(fields.planes_per_radian);
  const Vector<Real> electric =
      electric_of(gradient_from(fields.facet(even), even, line),
                  gradient_from(fields.facet(odd), odd, line), line, per_metre);
  return rates_of(magnetic, electric, at.v, mu, per_metre);
}

template <class Real, class Lookup>
KOKKOS_INLINE_FUNCTION State<Real> stepped(const Lookup& fields, const State<Real>& start, Real mu,
                                           double dt) {
  // A GPU cannot index the tables in the host's memory.
  constexpr auto weights = stage_weights;
  constexpr auto reaches = stage_reaches;
  State<Real> end = start;
  State<Real> at = start;
  for (int stage = 0; stage < 4; ++stage) {
    const State<Real> rates = rates_at(fields, at, mu);
    end = moved(end, rates, weights[stage] * dt);
    if (stage < 3) at = moved(start, rates, reaches[stage] * dt);
  }
  return end;
}

}  // namespace ridgepoint::xgc

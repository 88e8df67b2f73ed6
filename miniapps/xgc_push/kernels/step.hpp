// One step of one particle, written plainly. The variants do the same arithmetic in other orders.
#pragma once

#include "miniapps/xgc_push/kernels/electric.hpp"
#include "miniapps/xgc_push/kernels/motion.hpp"

namespace ridgepoint::xgc {

/// Lookups that find the two facets together overload this.
template <class Real, class Lookup>
KOKKOS_FORCEINLINE_FUNCTION std::array<Facet<Real>, 2> facets_at(const Lookup& fields,
                                                                 const Foot<Real>& even,
                                                                 const Foot<Real>& odd) {
  return {fields.facet(even), fields.facet(odd)};
}

/// `fields` is a Fields, or whatever has its lookups for another type of number.
template <class Real, class Lookup>
KOKKOS_INLINE_FUNCTION State<Real> rates_at(const Lookup& fields, const State<Real>& at,
                                            const Real& mu) {
  const Flux<Real> psi = fields.flux(at.r, at.z);
  const Toroidal<Real> f = fields.toroidal(psi.value);
  const Line<Real> line = line_of(psi, f, at.r, fields.spacing);
  const Foot<Real> even = foot_of(line, at.r, at.turn, at.z, 0);
  const Foot<Real> odd = foot_of(line, at.r, at.turn, at.z, 1);
  const std::array<Facet<Real>, 2> facets = facets_at(fields, even, odd);
  const Gradient<Real> of_even = gradient_from(facets[0], even, line);
  const Gradient<Real> of_odd = gradient_from(facets[1], odd, line);
  const Magnetic<Real> magnetic = magnetic_of(psi, f, at.r);
  const Real per_metre = magnetic.inverse_r * Real(fields.planes_per_radian);
  return rates_of(magnetic, electric_of(of_even, of_odd, line, per_metre), at.v, mu, per_metre);
}

/// `end` is another object than `start`. The caller chooses the memory that they lie in.
template <class Real, class Lookup>
KOKKOS_INLINE_FUNCTION void take_step(const Lookup& fields, const State<Real>& start,
                                      const Real& mu, double dt, State<Real>& end) {
  // An index into the tables would take them out of a GPU's registers.
  constexpr double outer = stage_weights[0];
  constexpr double inner = stage_weights[1];
  constexpr double half = stage_reaches[0];
  static_assert(stage_weights == std::array{outer, inner, inner, outer} &&
                stage_reaches == std::array{half, half, 1.0});
  end = start;
  State<Real> at = start;
  for (int stage = 0; stage < 4; ++stage) {
    const State<Real> rates = rates_at(fields, at, mu);
    end = moved(end, rates, (stage == 0 || stage == 3 ? outer : inner) * dt);
    if (stage < 3) at = moved(start, rates, (stage < 2 ? half : 1.0) * dt);
  }
}

template <class Real, class Lookup>
KOKKOS_INLINE_FUNCTION State<Real> stepped(const Lookup& fields, const State<Real>& start, Real mu,
                                           double dt) {
  State<Real> end{};
  take_step(fields, start, mu, dt, end);
  return end;
}

}  // namespace ridgepoint::xgc

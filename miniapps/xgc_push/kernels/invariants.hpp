// What a particle keeps, and what else is read off it outside the push.
#pragma once

#include "miniapps/xgc_push/kernels/fields.hpp"
#include "miniapps/xgc_push/kernels/particle.hpp"

namespace ridgepoint::xgc {

template <class Memory>
KOKKOS_INLINE_FUNCTION double field_strength(const FieldsIn<Memory>& fields, Place at) {
  const Flux<double> psi = fields.flux(at.r, at.z);
  return magnetic_of(psi, fields.toroidal(psi.value), at.r).size;
}

/// On the even plane and on the odd one.
template <class Memory>
KOKKOS_INLINE_FUNCTION std::array<Foot<double>, 2> feet_of(const FieldsIn<Memory>& fields,
                                                           const State<double>& at) {
  const Flux<double> psi = fields.flux(at.r, at.z);
  const Line<double> line = line_of(psi, fields.toroidal(psi.value), at.r, fields.spacing);
  return {foot_of(line, at.r, at.turn, at.z, 0), foot_of(line, at.r, at.turn, at.z, 1)};
}

template <class Memory>
KOKKOS_INLINE_FUNCTION double potential_at(const FieldsIn<Memory>& fields,
                                           const State<double>& at) {
  double sum = 0;
  for (const Foot<double>& foot : feet_of(fields, at)) {
    const Facet<double> facet = fields.facet(foot);
    const Weights<double> w = weights_in(facet.frame, foot.r, foot.z);
    const auto [of_potential, of_slope] = hermite(foot.ahead);
    sum += of_potential * facet.potential.at(w) + of_slope * facet.slope.at(w);
  }
  return sum;
}

/// Over the charge: (m v^2 / 2 + mu B) / q + Phi. It is kept in a static potential.
template <class Memory>
KOKKOS_INLINE_FUNCTION double energy_of(const FieldsIn<Memory>& fields, const Particle& particle) {
  const State<double>& at = particle.state;
  const double field = field_strength(fields, {at.r, at.z});
  return at.v * at.v / (2 * charge_over_mass) + particle.mu * field + potential_at(fields, at);
}

/// Toroidal, over the charge: psi + m v F / (q B). It is kept if the potential is axisymmetric.
template <class Memory>
KOKKOS_INLINE_FUNCTION double momentum_of(const FieldsIn<Memory>& fields,
                                          const Particle& particle) {
  const State<double>& at = particle.state;
  const double psi = fields.flux(at.r, at.z).value;
  const double rho = at.v / (charge_over_mass * field_strength(fields, {at.r, at.z}));
  return psi + rho * fields.toroidal(psi).f;
}

}  // namespace ridgepoint::xgc

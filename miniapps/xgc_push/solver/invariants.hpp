// What a particle keeps, and what else is read off it outside the push.
#pragma once

#include "miniapps/xgc_push/kernels/fields.hpp"
#include "miniapps/xgc_push/kernels/particle.hpp"

namespace ridgepoint::xgc {

double field_strength(const Fields& fields, Place at);

/// On the even plane and on the odd one.
std::array<Foot<double>, 2> feet_of(const Fields& fields, const State<double>& at);

double potential_at(const Fields& fields, const State<double>& at);

/// Over the charge: (m v^2 / 2 + mu B) / q + Phi. It is kept in a static potential.
double energy_of(const Fields& fields, const Particle& particle);

/// Toroidal, over the charge: psi + m v F / (q B). It is kept if the potential is axisymmetric.
double momentum_of(const Fields& fields, const Particle& particle);

}  // namespace ridgepoint::xgc

// The checks of a run. All are collective.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/xgc_push/solver/solver.hpp"

namespace ridgepoint::xgc {

/// The largest changes since the start, among the confined particles.
struct Drift {
  double energy = 0;    ///< over the kinetic energy at the start
  double momentum = 0;  ///< over the range of the flux from the axis to the separatrix
};

Drift drift_of(const Solver& solver);

std::vector<Check> check_state(const Solver& solver, const Drift& drift);

/// Between a push with the solver's variant and one with `reference` on the host. Not collective.
double push_difference(const Solver& solver, std::span<const Particle> particles, double dt,
                       Index subcycles);

/// It leaves room for a variant that orders its arithmetic differently. Ours do not.
double push_tolerance(Index subcycles);

/// Pushes copies of the particles for one more step, with the solver's variant and with
/// `reference`.
Check against_reference(const Solver& solver);

/// The normalised flux at the particles, with 1 for each that is lost.
double mean_flux(const Solver& solver);

/// Of the particles and the charge. It does not depend on which rank holds what.
std::uint64_t checksum(const Solver& solver);

}  // namespace ridgepoint::xgc

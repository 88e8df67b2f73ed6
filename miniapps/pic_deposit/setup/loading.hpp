// The particles and fields at the start. They depend on the deck and its seed alone.
#pragma once

#include "miniapps/pic_deposit/setup/sampler.hpp"
#include "miniapps/pic_deposit/solver/solver.hpp"

namespace ridgepoint::pic {

/// Fills an empty solver. Returns the largest |rho / eps0| of any one species. Collective.
template <class T>
double load(Solver<T>& solver, const FileValues& files);

/// The deck gives momenta at the start, and the leapfrog wants them half a step earlier. Call it
/// once the fields are complete. Collective.
template <class T>
void rewind(Solver<T>& solver);

}  // namespace ridgepoint::pic

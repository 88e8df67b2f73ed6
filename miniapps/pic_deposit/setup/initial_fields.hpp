// The fields that the particles have at the start, so that Gauss's law holds from step 0.
//
// A species whose mean velocity is beta c is taken to have moved like that for ever. In Fourier
// space, with the solver's own derivative i K, its charge density rho then has the fields
//
//   phi = rho / (eps0 (K^2 - (beta . K)^2))
//   E = -i (K - beta (beta . K)) phi
//   c B = beta x E
//
// The part of E along K is the same for every beta, so it is found once, from the total charge.
#pragma once

#include "miniapps/pic_deposit/solver/solver.hpp"

namespace ridgepoint::pic {

struct InitialFields {
  /// div E - rho / eps0 as it should now be, on this rank's nodes: the fixed charges.
  std::vector<double> background;
  std::vector<std::string> notes;  ///< on what has been assumed
};

/// Adds them to the deck's fields. `density` is the largest |rho / eps0| of any one species.
/// Collective. Defined for float and double.
template <class T>
InitialFields add_self_fields(Solver<T>& solver, double density);

}  // namespace ridgepoint::pic

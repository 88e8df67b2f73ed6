// The fields that the particles have at the start, so that Gauss's law holds from step 0. Each
// species is taken to have moved at its mean velocity for ever.
#pragma once

#include "miniapps/pic_deposit/solver/solver.hpp"

namespace ridgepoint::pic {

struct InitialFields {
  double largest_part = 0;         ///< V/m, of the fields that have been summed, which may cancel
  std::vector<std::string> notes;  ///< on what has been assumed
};

/// Adds them to the deck's fields, and sets the background. `density` is the largest |rho / eps0|
/// of any one species. Collective. Defined for float and double.
template <class T>
InitialFields add_self_fields(Solver<T>& solver, double density);

}  // namespace ridgepoint::pic

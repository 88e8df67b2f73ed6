// Sums over the whole state. All are collective, and defined for float and double.
#pragma once

#include "miniapps/pic_deposit/solver/solver.hpp"

namespace ridgepoint::pic {

/// In J, and in the box.
struct Energies {
  double electric = 0;
  double magnetic = 0;
  double kinetic = 0;  ///< with the momenta pushed half a step, to the fields' time
  double entered = 0;  ///< since step 0, as in the Ledger
  double left = 0;

  [[nodiscard]] double total() const { return electric + magnetic + kinetic; }
};

template <class T>
Energies energies(Solver<T>& solver);

/// The largest size of any of the first components of a grid on the device; infinite if one is not
/// a number.
template <class T>
double largest(const Solver<T>& solver, const Grid<T>& grid, int components);

/// Depends on every bit of the fields and particles, but not on their order or their ranks.
template <class T>
std::uint64_t checksum(const Solver<T>& solver);

}  // namespace ridgepoint::pic

// Checks on a wavefield. All are collective, and defined for float and double.
#pragma once

#include <cstdint>
#include <vector>

#include "common/app/app.hpp"
#include "miniapps/iwave_asg/solver/solver.hpp"

namespace ridgepoint::iwave {

/// The sum of (p^2 / K + v^2 / b) / 2 over the padded grid, in J. Not finite if any value is not.
template <class Real>
double energy(const Problem& problem, const Wavefield<Real>& w);

/// Identifies the pressure and velocity, bit for bit, however they are decomposed.
template <class Real>
std::uint64_t checksum(const Problem& problem, const Wavefield<Real>& w);

/// Watches for a blow-up, which shows in the energy long before any value overflows.
class EnergyBudget {
 public:
  EnergyBudget(const Problem& problem, double initial_energy);

  /// The checks `finite` and `energy_growth`, for the energy found after `step`.
  std::vector<Check> check(Index step, double energy);

 private:
  const Problem& problem_;
  double root_of_most_;  ///< of the most energy that a stable scheme can hold after step_
  Index step_ = 0;
};

/// The largest difference in the fields and traces, relative to the largest value of its kind.
template <class Real>
Check compare(const Problem& problem, const Solver<Real>& solver, const Solver<Real>& reference);

}  // namespace ridgepoint::iwave

// The checks of a run. All are collective, and defined for float and double.
#pragma once

#include <limits>

#include "common/app/app.hpp"
#include "miniapps/pic_deposit/simulation.hpp"

namespace ridgepoint::pic {

/// Of the axes along which anything varies.
double shortest_cell(const Config& config);

/// E over the size of a cell, which the round-off of div E is in proportion to.
template <class T>
double field_term(const Solver<T>& solver);

/// V/m: the round-off of the charge has a field of up to this size, even where there should be
/// none.
template <class T>
double noise_field(const Simulation<T>& simulation) {
  return 1e3 * std::numeric_limits<T>::epsilon() * simulation.baseline.density *
         std::ranges::max(simulation.solver.problem().config.spacing());
}

/// That the state is finite, that no particle is lost, that no energy has come from nowhere, and
/// with Esirkepov that Gauss's law holds.
template <class T>
std::vector<Check> check_state(Simulation<T>& simulation);

/// Takes one more step, and the same step from a copy of the state with `reference`. Whole runs
/// could not be compared, because a plasma's instabilities make round-off grow.
template <class T>
Check against_reference(Solver<T>& solver, const Baseline& baseline);

}  // namespace ridgepoint::pic

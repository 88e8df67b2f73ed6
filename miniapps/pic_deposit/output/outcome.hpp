// What a run reports: its rates, its results and its answer.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/pic_deposit/simulation.hpp"

namespace ridgepoint::pic {

/// The last steps of a run, on this rank.
struct FinalSteps {
  double pushes_before = 0;
  double seconds = 0;
};

/// `seconds` are those of the time loop. Collective.
template <class T>
Outcome outcome_of(const Simulation<T>& simulation, std::vector<Check> checks, double seconds,
                   const FinalSteps& last);

}  // namespace ridgepoint::pic

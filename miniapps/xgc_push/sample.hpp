// The small problem on which every run tries its variant.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/xgc_push/solver/solver.hpp"

namespace ridgepoint::xgc {

/// Pushes some of each rank's particles for a few sub-cycles, with the solver's variant and with
/// `reference`. Collective.
Check check_sample(const Solver& solver);

}  // namespace ridgepoint::xgc

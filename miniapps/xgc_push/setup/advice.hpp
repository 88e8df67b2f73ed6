// Input that could be run, but would not give what was meant.
#pragma once

#include "miniapps/xgc_push/setup/tokamak.hpp"

namespace ridgepoint::xgc {

/// Refuses what no check of the invariants could see: electrons too fast for the equations, and a
/// potential that the mesh cannot hold. Not collective.
void check_physics(const Job& job, const Config& config, const Tokamak& tokamak);

/// Warns of what makes the errors larger. Those are measured and checked in the end.
void advise(Job& job, const Config& config, const Tokamak& tokamak);

}  // namespace ridgepoint::xgc

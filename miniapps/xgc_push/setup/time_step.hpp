// The length of a sub-cycle, and the number of steps.
#pragma once

#include "miniapps/xgc_push/setup/tokamak.hpp"

namespace ridgepoint::xgc {

/// Refuses too many steps by the longest that one could be, which needs no mesh. Collective.
void refuse_long_runs(const Job& job, const Config& config);

/// Chooses time.dt if the deck leaves it out, and turns time.end into steps. A run that is
/// continued keeps the step that it has chosen. Collective.
void settle_time(const Job& job, Config& config, const Tokamak& tokamak);

}  // namespace ridgepoint::xgc

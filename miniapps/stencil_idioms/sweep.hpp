// Sweeps over idioms, working sets and threads. Every thread of every rank has a grid of its own,
// so nothing but the memory system is shared, and no barrier is timed.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/stencil_idioms/config/config.hpp"

namespace ridgepoint::idioms {

Outcome run_sweep(Job& job, const Config& config, const SweepConfig& sweep);
Description plan_sweep(Job& job, const Config& config, const SweepConfig& sweep);

}  // namespace ridgepoint::idioms

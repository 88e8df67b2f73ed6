// From a job to a problem. This is where the last bad input is refused.
#pragma once

#include "common/app/job.hpp"
#include "miniapps/iwave_asg/setup/model.hpp"
#include "miniapps/iwave_asg/setup/problem.hpp"

namespace ridgepoint::iwave {

/// Reads the deck and cuts the grid for `ranks` ranks. The bounds and the time axis are still
/// empty. Collective.
Problem outline(Job& job, int ranks);

/// Loads this rank's part of the model, and completes the problem from it. Collective.
ModelBlock load_model(Job& job, Problem& problem);

/// Completes the problem by streaming through the model, in bounded memory. A very large model is
/// only sampled, with a note. Collective.
void scan_model(Job& job, Problem& problem);

}  // namespace ridgepoint::iwave

// A whole run, and its dry run.
#pragma once

#include "common/app/app.hpp"

namespace ridgepoint::fmm {

Outcome run(Job& job);
Description plan(Job& job, int ranks);
Loads loads(Job& job, int ranks);

}  // namespace ridgepoint::fmm

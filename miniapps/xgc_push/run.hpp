// A whole run, and its dry run.
#pragma once

#include "common/app/app.hpp"

namespace ridgepoint::xgc {

Outcome run(Job& job);
Description plan(Job& job, int ranks);
Loads loads(Job& job, int ranks);

}  // namespace ridgepoint::xgc

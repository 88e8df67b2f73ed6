// A whole run: set-up, the time loop, checks and output.
#pragma once

#include "common/app/app.hpp"

namespace ridgepoint::iwave {

Outcome run(Job& job);
Description plan(Job& job, int ranks);

}  // namespace ridgepoint::iwave

// A run of pic_deposit from its deck to its outcome, and the plan of one. Both are collective.
#pragma once

#include "common/app/app.hpp"

namespace ridgepoint::pic {

Outcome run(Job& job);
Description plan(Job& job, int ranks);

}  // namespace ridgepoint::pic

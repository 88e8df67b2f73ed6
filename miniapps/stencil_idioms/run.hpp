#pragma once

#include "common/app/app.hpp"

namespace ridgepoint::idioms {

Outcome run(Job& job);
Description plan_run(Job& job, int ranks);

}  // namespace ridgepoint::idioms

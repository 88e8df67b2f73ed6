#pragma once

#include "common/app/app.hpp"

namespace ridgepoint::idioms {

Outcome run(Job& job);
Description plan(Job& job, int ranks);
Loads loads(Job& job, int ranks);

}  // namespace ridgepoint::idioms

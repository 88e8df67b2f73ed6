// A run and a dry run, from the deck to the outcome.
#pragma once

#include "common/app/app.hpp"

namespace ridgepoint::dg {

Outcome run(Job& job);
Description plan(Job& job, int ranks);
Loads loads(Job& job, int ranks);

}  // namespace ridgepoint::dg

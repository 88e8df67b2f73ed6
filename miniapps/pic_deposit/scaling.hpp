// For scaling studies: see App::grow and App::loads.
#pragma once

#include "common/app/app.hpp"

namespace ridgepoint::pic {

std::vector<std::string> grow(const deck::Node& deck, Index factor);
Loads loads(Job& job, int ranks);

}  // namespace ridgepoint::pic

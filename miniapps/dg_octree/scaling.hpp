// For scaling studies: see App::grow.
#pragma once

#include "common/app/app.hpp"

namespace ridgepoint::dg {

std::vector<std::string> grow(const deck::Node& deck, Index factor);

}  // namespace ridgepoint::dg

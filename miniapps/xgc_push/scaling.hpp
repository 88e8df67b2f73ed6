// For scaling studies: see App::grow.
#pragma once

#include "common/app/app.hpp"

namespace ridgepoint::xgc {

std::vector<std::string> grow(const deck::Node& deck, Index factor);

}  // namespace ridgepoint::xgc

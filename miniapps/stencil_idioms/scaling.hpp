// For scaling studies: see App::grow.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/stencil_idioms/setup/plan.hpp"

namespace ridgepoint::idioms {

std::vector<std::string> grow(const deck::Node& deck, Index factor);

RankLoad load_of(const Plan& plan, int rank);

}  // namespace ridgepoint::idioms

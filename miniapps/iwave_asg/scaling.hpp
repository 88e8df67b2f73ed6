// For scaling studies: see App::grow and App::loads.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"
#include "miniapps/iwave_asg/setup/problem.hpp"

namespace ridgepoint::iwave {

std::vector<std::string> grow(const deck::Node& deck, Index factor);
Loads loads(Job& job, int ranks);

/// The mean of RankLoad::relative_cost over the points of a run. Collective.
double relative_cost(const Problem& problem, const Variant& variant, const Tiles& tiles);

}  // namespace ridgepoint::iwave

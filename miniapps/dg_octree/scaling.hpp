// For scaling studies: see App::grow.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/dg_octree/setup/problem.hpp"

namespace ridgepoint::dg {

std::vector<std::string> grow(const deck::Node& deck, Index factor);

/// As if the elements were a cube without hanging faces.
Loads estimated_loads(const Problem& problem, double elements, int ranks);

}  // namespace ridgepoint::dg

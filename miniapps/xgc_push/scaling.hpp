// For scaling studies: see App::grow.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/xgc_push/config/config.hpp"

namespace ridgepoint::xgc {

std::vector<std::string> grow(const deck::Node& deck, Index factor);

/// As if every step spread the particles evenly over the domains.
Loads estimated_loads(const Config& config, Index mesh_nodes, int ranks);

}  // namespace ridgepoint::xgc

// For scaling studies: see App::grow.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/pvfmm_vlist/config/config.hpp"

namespace ridgepoint::fmm {

std::vector<std::string> grow(const deck::Node& deck, Index factor);

/// Of one evaluation, as if the particles filled a cube evenly.
Loads estimated_loads(const Config& config, Index particles, int ranks);

}  // namespace ridgepoint::fmm

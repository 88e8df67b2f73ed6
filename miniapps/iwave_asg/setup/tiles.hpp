// Tile sizes from a model of the cache.
#pragma once

#include "miniapps/iwave_asg/kernels/variant.hpp"
#include "miniapps/iwave_asg/setup/problem.hpp"

namespace ridgepoint::iwave {

/// Those of the deck, with the rest chosen for this variant. The same on all ranks. Collective.
Tiles choose_tiles(const Problem& problem, const Variant& variant);

/// Whether a solver with these tiles takes its steps with ghost zones, and not with a rim.
bool uses_ghost_zones(const Problem& problem, const Variant& variant, const Tiles& tiles);

}  // namespace ridgepoint::iwave

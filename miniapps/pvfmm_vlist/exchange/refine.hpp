// From sorted particles to the leaves of a 2:1 balanced octree.
#pragma once

#include "miniapps/pvfmm_vlist/exchange/distribute.hpp"
#include "miniapps/pvfmm_vlist/tree/tiling.hpp"

namespace ridgepoint::fmm {

/// This rank's leaves, in Morton order, after sort_over_ranks(). A box is split if it has more than
/// `max_per_leaf` particles, or touches a split box of the next level. So the tree does not depend
/// on the number of ranks. Collective.
std::vector<BoxRecord> balanced_leaves(const Comm& comm, const Tiling& tiling,
                                       const Ownership& ownership,
                                       std::span<const Particle> particles, Index max_per_leaf);

}  // namespace ridgepoint::fmm

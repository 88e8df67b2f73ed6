// From a rank's leaves to its locally essential tree.
#pragma once

#include "common/parallel/comm.hpp"
#include "miniapps/pvfmm_vlist/exchange/ownership.hpp"
#include "miniapps/pvfmm_vlist/tree/octree.hpp"
#include "miniapps/pvfmm_vlist/tree/tiling.hpp"

namespace ridgepoint::fmm {

/// Every box has one owner, and only the owners of boxes near it ask about it. So no rank hears
/// from all others, not even the root's. Collective.
Octree essential_tree(const Comm& comm, const Tiling& tiling, const Ownership& ownership,
                      std::span<const BoxRecord> leaves);

}  // namespace ridgepoint::fmm

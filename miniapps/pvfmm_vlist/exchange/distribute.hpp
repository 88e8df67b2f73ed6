// Deals the particles out along the Morton curve. All calls are collective.
#pragma once

#include <vector>

#include "common/parallel/comm.hpp"
#include "miniapps/pvfmm_vlist/exchange/ownership.hpp"
#include "miniapps/pvfmm_vlist/tree/octree.hpp"
#include "miniapps/pvfmm_vlist/tree/particle.hpp"

namespace ridgepoint::fmm {

/// Sorts over all ranks, into nearly equal shares. A box with at most `max_per_leaf` particles
/// ends up whole on one rank. It sorts first among the groups of ownership.hpp, and then within
/// each.
void sort_over_ranks(const Comm& comm, std::vector<Particle>& particles, Index max_per_leaf,
                     int group_size);

/// Moves leaves and their particles, so that each rank has the same share of the `work`.
void share_work(const Comm& comm, std::span<const double> work, std::vector<BoxRecord>& leaves,
                std::vector<Particle>& particles);

}  // namespace ridgepoint::fmm

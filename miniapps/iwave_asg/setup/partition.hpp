// How the padded grid is shared among ranks. No MPI.
#pragma once

#include "common/parallel/decomposition.hpp"
#include "miniapps/iwave_asg/config/config.hpp"

namespace ridgepoint::iwave {

/// The deck's grid of ranks if it is for this many, and otherwise the one whose slowest rank is
/// estimated to be fastest. Refuses subdomains that are thinner than the halo.
Decomposition partition(const Config& config, int ranks);

/// Whether there are cuts, and all of them can have ghost zones (kernels/ghost_zone.hpp).
bool ghost_zones_fit(const Config& config, const Decomposition& decomposition);

/// The estimated time of a rank's step, in that of one point in the middle of a large grid.
double step_cost(const Config& config, const Decomposition& decomposition, int rank,
                 bool has_ghost_zones);

}  // namespace ridgepoint::iwave

// The state as a VTKHDF file, which is HDF5 that ParaView opens.
#pragma once

#include "miniapps/dg_octree/solver/solver.hpp"

namespace ridgepoint::dg {

/// Writes snapshot_STEP.vtkhdf, and lists all of the folder's in snapshots.vtkhdf.series.
/// Collective.
void write_snapshot(const std::filesystem::path& folder, const Solver& solver, Index step,
                    double dt);

}  // namespace ridgepoint::dg

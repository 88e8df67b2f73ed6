// The state as a VTKHDF file, which is HDF5 that ParaView opens.
#pragma once

#include "miniapps/dg_octree/solver/solver.hpp"

namespace ridgepoint::dg {

/// Writes snapshots.vtkhdf.series. Only for the root.
void list_snapshots(const std::filesystem::path& folder, double dt);

/// Writes snapshot_STEP.vtkhdf, and adds it to that list. Collective.
void write_snapshot(const std::filesystem::path& folder, const Solver& solver, Index step,
                    double dt);

}  // namespace ridgepoint::dg

// Snapshots of the model's nodes: one HDF5 file each, and snapshots.xdmf as their index.
#pragma once

#include <filesystem>

#include "miniapps/iwave_asg/kernels/wavefield.hpp"
#include "miniapps/iwave_asg/setup/problem.hpp"

namespace ridgepoint::iwave {

inline constexpr int snapshot_format = 1;

/// Steps from one snapshot to the next; 0 if there are none.
Index snapshot_period(const Problem& problem);

/// Writes the snapshot of `step`, and the index of all up to it. Collective.
template <class Real>
void write_snapshot(const std::filesystem::path& folder, const Problem& problem,
                    const Wavefield<Real>& w, Index step);

}  // namespace ridgepoint::iwave

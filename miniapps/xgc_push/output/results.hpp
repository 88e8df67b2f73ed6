// The HDF5 file that a run leaves: the mesh, the flux, orbits, and on request fields and particles.
#pragma once

#include "miniapps/xgc_push/solver/solver.hpp"

namespace ridgepoint::xgc {

inline constexpr const char* results_name = "tokamak.h5";

/// Collective.
void write_results(const Solver& solver, const std::filesystem::path& file);

}  // namespace ridgepoint::xgc

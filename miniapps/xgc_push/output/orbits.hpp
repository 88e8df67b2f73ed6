// Orbits for pictures. The fields are static, so they are pushed again from the start, and the
// main loop need not record anything.
#pragma once

#include "miniapps/xgc_push/solver/solver.hpp"

namespace ridgepoint::xgc {

/// R, phi, Z and v_parallel.
inline constexpr Index orbit_columns = 4;

/// Samples are so many RK4 steps apart, which keeps their number bounded.
Index orbit_stride(const Config& config);
Index orbit_samples(const Config& config);

/// phi is counted on past a whole turn. After a loss, the rows are NaN.
std::vector<double> trace_orbit(const Solver& solver, Index id);

}  // namespace ridgepoint::xgc

// Checkpoints. Both calls are collective.
#pragma once

#include "miniapps/xgc_push/solver/solver.hpp"

namespace ridgepoint::xgc {

void save(const Solver& solver, const std::filesystem::path& file);
void restore(Solver& solver, const std::filesystem::path& file);

}  // namespace ridgepoint::xgc

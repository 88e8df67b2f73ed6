// Fields and particles as openPMD 1.1, with one file for each step.
#pragma once

#include <filesystem>

#include "miniapps/pic_deposit/solver/solver.hpp"

namespace ridgepoint::pic {

/// Writes openpmd/step_NNNNNN.h5 in `folder`. Collective, and defined for float and double.
template <class T>
void write_openpmd(const std::filesystem::path& folder, Solver<T>& solver);

}  // namespace ridgepoint::pic

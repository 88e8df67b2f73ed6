// The small files of a step: a slice of the fields, and histograms of the particles.
#pragma once

#include <filesystem>

#include "miniapps/pic_deposit/solver/solver.hpp"

namespace ridgepoint::pic {

/// Writes reduced/step_NNNNNN.h5 in `folder`. Collective, and defined for float and double.
template <class T>
void write_reduced(const std::filesystem::path& folder, Solver<T>& solver, int slice_axis);

}  // namespace ridgepoint::pic

// potential.h5, which is also valid input.
#pragma once

#include "miniapps/pvfmm_vlist/problem.hpp"

namespace ridgepoint::fmm {

inline constexpr const char* results_name = "potential.h5";

/// Raise it when a dataset changes its meaning.
inline constexpr int results_format = 1;

/// `fields` is [target][component]. Collective.
void write_results(const std::filesystem::path& folder, const Problem& problem,
                   std::span<const double> fields);

}  // namespace ridgepoint::fmm

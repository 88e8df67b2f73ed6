// The checks of a run. All are collective, and a NaN fails them.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/pvfmm_vlist/solver/exact_sample.hpp"
#include "miniapps/pvfmm_vlist/solver/fmm.hpp"

namespace ridgepoint::fmm {

/// Against an ExactSample.
struct SampledError {
  ByOutput relative;

  /// The same, unless that is too large. It is then taken against the field of the densities'
  /// magnitudes.
  ByOutput judged;
  bool cancels = false;  ///< so it was
};

SampledError judge(const ExactSample& exact, const Method& method, std::span<const double> fields);

/// What `judged` has to stay under.
ByOutput error_limit(const Method& method);

/// |found - expected| / |expected| over all ranks; 0 if both are zero.
double relative_difference(const Comm& comm, std::span<const double> found,
                           std::span<const double> expected);

/// For mode vlist: gives the rank's own boxes multipoles that depend on the box alone.
void set_random_multipoles(const Fmm& fmm);

/// After evaluate_vlist(): of the check values of all ranks.
std::uint64_t locals_checksum(const Fmm& fmm);

/// After evaluate_vlist(): the relative error of about so many boxes' check values, against M2L by
/// direct sums between surfaces.
double vlist_error(const Fmm& fmm, const Method& method, Index samples);

}  // namespace ridgepoint::fmm

// The checks of a run. All are collective, and a NaN fails them.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/pvfmm_vlist/problem.hpp"
#include "miniapps/pvfmm_vlist/solver/fmm.hpp"

namespace ridgepoint::fmm {

/// In the L2 norm, against exact direct sums at targets from all through the input.
struct SampledError {
  Index samples = 0;
  double relative = 0;  ///< of the potential or the velocity
  double gradient = 0;

  /// The first plus a hundredth of the second. If that is too large, it is taken against the field
  /// of the densities' magnitudes: where sources cancel, the method's error does not.
  double judged = 0;
  bool cancels = false;  ///< so it was
};

SampledError sample_error(const Problem& problem, const Method& method,
                          std::span<const double> fields, Index samples);

/// What `judged` has to stay under.
double error_limit(const Method& method);

/// |found - expected| / |expected| over all ranks; 0 if both are zero.
double relative_difference(const Comm& comm, std::span<const double> found,
                           std::span<const double> expected);

/// Evaluates a small cloud with the variant and with `reference`. The direct sums would miss a
/// fault that is smaller than the method's own error.
Check check_sample(const Comm& comm, Method method, const Variant& variant);

/// The L2 norm, without overflow or underflow.
double norm(const Comm& comm, std::span<const double> values);

/// For mode vlist: gives the rank's own boxes multipoles that depend on the box alone.
void set_random_multipoles(const Fmm& fmm);

/// After evaluate_vlist(): of the check values of all ranks.
std::uint64_t locals_checksum(const Fmm& fmm);

/// After evaluate_vlist(): the relative error of about so many boxes' check values, against M2L by
/// direct sums between surfaces.
double vlist_error(const Fmm& fmm, const Method& method, Index samples);

}  // namespace ridgepoint::fmm

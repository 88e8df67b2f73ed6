// Direct sums: particles or surface points acting on particles or surface points.
#pragma once

#include <span>

#include "miniapps/pvfmm_vlist/kernels/quantity.hpp"

namespace ridgepoint::fmm {

struct Sources {
  std::span<const Point> positions;
  const double* densities;   ///< [source][component]
  bool may_coincide = true;  ///< with a target; such a pair contributes nothing
  bool may_round = false;    ///< their field is needed to single precision only
  Point shift{};             ///< added to each position, for a periodic image
  double* fields = nullptr;  ///< at these sources, for a mutual sum
};

/// Adds to `fields`, which is [target][component]. It runs on the calling thread.
using DirectSum = void (*)(Quantity quantity, std::span<const Point> targets,
                           std::span<const Sources> sources, double* fields);

/// Each pair to round-off.
void plain_sum(Quantity quantity, std::span<const Point> targets, std::span<const Sources> sources,
               double* fields);

/// Each pair to 3e-13, or to single precision where that is allowed.
void simd_sum(Quantity quantity, std::span<const Point> targets, std::span<const Sources> sources,
              double* fields);

/// Adds the fields of a leaf's particles at each other and at its partners, and those of the
/// partners at the leaf. The leaf has no shift.
using MutualSum = void (*)(Quantity quantity, const Sources& leaf,
                           std::span<const Sources> partners);

void simd_mutual_sum(Quantity quantity, const Sources& leaf, std::span<const Sources> partners);

}  // namespace ridgepoint::fmm

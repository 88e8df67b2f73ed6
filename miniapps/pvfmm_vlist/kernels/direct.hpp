// Direct sums: particles or surface points acting on particles or surface points.
#pragma once

#include <span>

#include "miniapps/pvfmm_vlist/kernels/quantity.hpp"

namespace ridgepoint::fmm {

struct Sources {
  std::span<const Point> positions;
  const double* densities;   ///< [source][component]
  bool may_coincide = true;  ///< with a target; such a pair contributes nothing
};

/// Adds to `fields`, which is [target][component]. It runs on the calling thread.
using DirectSum = void (*)(Quantity quantity, std::span<const Point> targets,
                           std::span<const Sources> sources, double* fields);

/// Each pair to round-off.
void plain_sum(Quantity quantity, std::span<const Point> targets, std::span<const Sources> sources,
               double* fields);

/// Each pair to 3e-13.
void simd_sum(Quantity quantity, std::span<const Point> targets, std::span<const Sources> sources,
              double* fields);

/// Charges that are also targets.
struct Charges {
  Sources sources;
  double* potentials;
};

/// Adds each set's potential to the other's. No particle of one may coincide with one of the other.
using MutualSum = void (*)(const Charges& one, const Charges& other);

void simd_mutual_sum(const Charges& one, const Charges& other);

}  // namespace ridgepoint::fmm

// The Ricker wavelet.
#pragma once

#include <Kokkos_Macros.hpp>

#include <cmath>
#include <numbers>

namespace ridgepoint {

/// It is 1 at time zero, and its spectrum peaks at `frequency`.
KOKKOS_INLINE_FUNCTION double ricker(double frequency, double time) {
  const double root = std::numbers::pi * frequency * time;
  return (1 - 2 * root * root) * std::exp(-root * root);
}

}  // namespace ridgepoint

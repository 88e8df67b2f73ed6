// For checks, which a NaN must not slip through.
#pragma once

#include <algorithm>
#include <cmath>

namespace ridgepoint {

/// The larger of `most` and the size of `value`. A NaN counts as infinite.
inline double at_least(double most, double value) {
  return std::isnan(value) ? INFINITY : std::max(most, std::abs(value));
}

}  // namespace ridgepoint

// For checks, which a NaN must not slip through.
#pragma once

#include <limits>

namespace ridgepoint {

/// The larger of `most` and the size of `value`. A NaN counts as infinite.
constexpr double max_abs(double most, double value) {
  const double size = value < 0 ? -value : value;
  return size <= most ? most : size > most ? size : std::numeric_limits<double>::infinity();
}

}  // namespace ridgepoint

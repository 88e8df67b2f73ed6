// The limit on the length of a run, which all miniapps share.
#pragma once

#include "common/deck/node.hpp"

namespace ridgepoint {

inline constexpr Index most_steps = 1'000'000'000;

/// The whole number of `steps` of `dt` that a deck's end time takes, unless they are too many.
inline Index checked_steps(double steps, double dt, const deck::Location& end) {
  if (steps <= most_steps) return static_cast<Index>(steps);
  throw end.error(
      "reaching {:.3g} s takes {:.3g} steps of {:.3g} s, which are too many; the maximum is {}",
      steps * dt, steps, dt, most_steps);
}

}  // namespace ridgepoint

// Two corrections of a box's expansion, for one component. Its values are [point][component].
#pragma once

#include "common/base/box.hpp"

namespace ridgepoint::fmm {

struct Component {
  Index number;
  Index components;

  [[nodiscard]] constexpr double total(const double* values, Index points) const {
    double sum = 0;
    for (Index n = 0; n < points; ++n) sum += values[n * components + number];
    return sum;
  }

  constexpr void add(double amount, double* values, Index points) const {
    for (Index n = 0; n < points; ++n) values[n * components + number] += amount;
  }

  /// The fit leaves the total charge slightly wrong, which from far away would outshine a neutral
  /// set.
  constexpr void restore_total(double charge, double* densities, Index points) const {
    add((charge - total(densities, points)) / static_cast<double>(points), densities, points);
  }

  /// In a small box the far field is nearly uniform. Densities would reproduce it with a ripple of
  /// the method's relative error, whose gradient grows without bound as boxes shrink. So the
  /// uniform part is taken out, and returned to be handed down as a number.
  constexpr double take_out_mean(double* check_values, Index points) const {
    const double mean = total(check_values, points) / static_cast<double>(points);
    add(-mean, check_values, points);
    return mean;
  }
};

}  // namespace ridgepoint::fmm

// What can be summed.
#pragma once

#include "common/base/box.hpp"

namespace ridgepoint::fmm {

enum class Quantity {
  potential,               ///< Laplace, of charges
  potential_and_gradient,  ///< four values for each target, in that order
  velocity,                ///< Stokes, of forces
};

constexpr int density_components(Quantity quantity) {
  return quantity == Quantity::velocity ? 3 : 1;
}

constexpr int field_components(Quantity quantity) {
  return quantity == Quantity::potential_and_gradient ? 4 : density_components(quantity);
}

/// A field component falls with this power of the distance.
constexpr int length_power(Quantity quantity, int component) {
  return quantity == Quantity::potential_and_gradient && component > 0 ? 2 : 1;
}

/// What is matched on check surfaces. The gradient comes from the same equivalent densities.
constexpr Quantity check_quantity(Quantity quantity) {
  return quantity == Quantity::velocity ? quantity : Quantity::potential;
}

/// Calls `task.template operator()<quantity>()`, which makes it a compile-time value.
template <class Task>
void specialise(Quantity quantity, Task task) {
  if (quantity == Quantity::potential) {
    task.template operator()<Quantity::potential>();
  } else if (quantity == Quantity::potential_and_gradient) {
    task.template operator()<Quantity::potential_and_gradient>();
  } else {
    task.template operator()<Quantity::velocity>();
  }
}

}  // namespace ridgepoint::fmm

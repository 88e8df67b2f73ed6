#include "miniapps/pvfmm_vlist/solver/method.hpp"

#include <numbers>

#include "common/base/error.hpp"
#include "miniapps/pvfmm_vlist/operators/surface.hpp"
#include "miniapps/pvfmm_vlist/tree/costs.hpp"

namespace ridgepoint::fmm {
namespace {

constexpr double single_precision_error = 1e-6;

/// The lowest order, from the method's own on, whose usual error is at most `error`.
int order_for(Method method, double error) {
  while (method.order < highest_order && method.usual_error() > error) ++method.order;
  return method.order;
}

}  // namespace

double Method::prefactor() const {
  return 1 / (std::numbers::pi * (quantity == Quantity::velocity ? 8 * viscosity : 4));
}

Index Method::leaf_size() const {
  return max_per_leaf.value_or(best_leaf_size(Costs(quantity, order)));
}

double Method::usual_error() const {
  using ByOrder = std::array<double, highest_order - lowest_order + 1>;
  constexpr ByOrder laplace{3e-4,  3e-5,  4e-6,  4e-7,  6e-8,  1e-8, 2e-9,
                            3e-10, 5e-11, 1e-11, 3e-12, 1e-12, 1e-12};
  constexpr ByOrder stokes{3e-3, 3e-4, 5e-5,  8e-6,  1.2e-6, 2e-7, 4e-8,
                           1e-8, 2e-9, 4e-10, 1e-10, 3e-11,  1e-11};
  const double error = (quantity == Quantity::velocity ? stokes : laplace)[order - lowest_order];
  return rounds() ? std::max(error, single_precision_error) : error;
}

void Method::aim_at(double relative_error, bool may_round) {
  accuracy = relative_error;
  order = highest_order;
  if (usual_error() > relative_error) {
    throw bad_input(
        "an accuracy of {:g} is out of reach: the highest order, {}, gives an error of about "
        "{:g}{}",
        relative_error, highest_order, usual_error(), rounds() ? " in single precision" : "");
  }
  const double gradient_factor = quantity == Quantity::potential_and_gradient ? 2 : 1;
  order = lowest_order;
  order = order_for(*this, std::max(relative_error / (accuracy_margin * gradient_factor),
                                    rounds() ? single_precision_error : 0));
  precision_is_chosen = may_round && relative_error >= 10 * single_precision_error;
  if (precision_is_chosen) single_precision_sums = vlist.single_precision = true;
}

void Method::require_a_tiling() const {
  if (period) best_cells(*period, 1, 1, Costs(quantity, order));
}

std::optional<Method> Method::refined(double error) const {
  if (!accuracy || !(error * accuracy_margin > *accuracy)) return std::nullopt;
  Method next = *this;
  if (std::exchange(next.precision_is_chosen, false))
    next.single_precision_sums = next.vlist.single_precision = false;
  if (next.rounds()) {  // as the user wants, so that high orders gain nothing
    if (error <= *accuracy || order == highest_order) return std::nullopt;
    ++next.order;
    return next;
  }
  if (order == highest_order) {
    // Larger leaves leave more to the direct sums, and in a small problem all of it.
    const Index usual = best_leaf_size(Costs(quantity, order));
    if (leaf_size() != usual && leaf_size() != 8 * usual) return std::nullopt;
    next.max_per_leaf = 8 * leaf_size();
    return next;
  }
  // The error is taken to fall with the order as the usual one does.
  const double wanted = next.usual_error() * *accuracy / (error * accuracy_margin);
  ++next.order;
  next.order = order_for(next, wanted);
  return next;
}

}  // namespace ridgepoint::fmm

#include "miniapps/pvfmm_vlist/solver/method.hpp"

#include <numbers>

#include "miniapps/pvfmm_vlist/operators/surface.hpp"
#include "miniapps/pvfmm_vlist/tree/costs.hpp"

namespace ridgepoint::fmm {

double Method::prefactor() const {
  return 1 / (std::numbers::pi * (quantity == Quantity::velocity ? 8 * viscosity : 4));
}

Index Method::leaf_size() const {
  return max_per_leaf.value_or(best_leaf_size(Costs(quantity, order)));
}

double Method::usual_error() const {
  using ByOrder = std::array<double, highest_order - lowest_order + 1>;
  constexpr ByOrder laplace{4e-4, 4e-5, 4e-6, 5e-7, 7e-8, 1e-8, 3e-9, 5e-10, 1e-10};
  constexpr ByOrder stokes{1e-2, 1e-3, 2e-4, 2e-5, 4e-6, 1e-6, 2e-7, 5e-8, 1e-8};
  const double error = (quantity == Quantity::velocity ? stokes : laplace)[order - lowest_order];
  return vlist.single_precision ? std::max(error, 1e-6) : error;
}

}  // namespace ridgepoint::fmm

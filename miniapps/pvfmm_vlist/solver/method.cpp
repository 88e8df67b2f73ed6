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
  constexpr ByOrder laplace{3e-4, 3e-5, 4e-6, 4e-7, 6e-8, 1e-8, 2e-9, 3e-10, 5e-11};
  constexpr ByOrder stokes{3e-3, 3e-4, 5e-5, 8e-6, 1.2e-6, 2e-7, 4e-8, 1e-8, 2e-9};
  const double error = (quantity == Quantity::velocity ? stokes : laplace)[order - lowest_order];
  return vlist.single_precision ? std::max(error, 1e-6) : error;
}

}  // namespace ridgepoint::fmm

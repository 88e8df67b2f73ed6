// What is to be summed, and how exactly.
#pragma once

#include <optional>

#include "miniapps/pvfmm_vlist/kernels/quantity.hpp"

namespace ridgepoint::fmm {

struct VListOptions {
  bool single_precision = false;
  Index block = 64;  ///< target groups in a batch
  bool prefetch = true;
};

struct Method {
  Quantity quantity = Quantity::potential;
  double viscosity = 1;
  int order = 6;
  std::optional<Index> max_per_leaf;
  VListOptions vlist;

  /// What the sums of green.hpp are multiplied by.
  [[nodiscard]] double prefactor() const;

  [[nodiscard]] Index leaf_size() const;

  /// The relative error of the potential or velocity for random densities in a filled volume.
  [[nodiscard]] double usual_error() const;
};

}  // namespace ridgepoint::fmm

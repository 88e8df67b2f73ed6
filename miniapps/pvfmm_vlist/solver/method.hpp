// What is to be summed, and how exactly.
#pragma once

#include <optional>

#include "miniapps/pvfmm_vlist/kernels/quantity.hpp"

namespace ridgepoint::fmm {

struct VListOptions {
  bool single_precision = false;
  Index block = 128;  ///< target groups in a batch
  bool prefetch = true;
};

struct Method {
  Quantity quantity = Quantity::potential;
  double viscosity = 1;
  std::optional<Point> period;  ///< the sides of a periodic brick
  int order = 6;
  std::optional<double> accuracy;  ///< if given, the order is the first to try
  std::optional<Index> max_per_leaf;
  bool single_precision_sums = false;
  bool precision_is_chosen = false;  ///< by aim_at(), so that refined() may change it
  VListOptions vlist;

  /// What the sums of green.hpp are multiplied by.
  [[nodiscard]] double prefactor() const;

  [[nodiscard]] Index leaf_size() const;
  [[nodiscard]] bool rounds() const { return single_precision_sums || vlist.single_precision; }

  /// The relative error of the potential or velocity for random densities in a filled volume.
  [[nodiscard]] double usual_error() const;

  /// Sets the accuracy, and the lowest order that usually reaches it in every output. If it
  /// `may_round`, it also takes single precision where that is enough. It is bad input if no order
  /// can reach it.
  void aim_at(double relative_error, bool may_round);

  /// It is bad input if the periodic brick is too long or too flat for the tree.
  void require_a_tiling() const;

  /// After an error was measured: a more exact method, if one is needed and there is one.
  [[nodiscard]] std::optional<Method> refined(double error) const;
};

/// An error is measured at a sample of the targets, and may be larger at the others. So it has to
/// be this many times smaller than the accuracy.
inline constexpr double accuracy_margin = 2;

}  // namespace ridgepoint::fmm

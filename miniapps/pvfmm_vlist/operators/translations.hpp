// The dense operators of the upward and downward passes.
//
// Both kernels fall as 1 / r. So check values are kept multiplied by their box's width, and then
// one set of operators, made for a box of width 1, serves every level. Both are symmetric, so the
// downward operators are the upward ones transposed.
#pragma once

#include <span>
#include <vector>

#include "miniapps/pvfmm_vlist/kernels/quantity.hpp"
#include "miniapps/pvfmm_vlist/operators/matrix.hpp"

namespace ridgepoint::fmm {

enum class Direction { up, down };

class Translations {
 public:
  Translations(Quantity quantity, int order);

  /// Of one box's densities or check values, which are [point][component].
  [[nodiscard]] Index size() const { return to_parent_.size; }

  /// From check values to equivalent densities, in place, for boxes that lie one after another.
  void solve(Direction direction, std::span<double> boxes, std::vector<double>& scratch) const;

  /// Between a box and its child number `child`.
  struct Move {
    int child;
    const double* densities;
    double* check_values;  ///< of the parent going up, and of the child going down; added to
  };
  void translate(Direction direction, std::span<const Move> moves,
                 std::vector<double>& scratch) const;

  /// In the planes that take child 0 to another. So one matrix serves all eight.
  struct Reflection {
    std::vector<Index> image;
    std::vector<double> sign;
  };

  [[nodiscard]] const PseudoInverse& inverse() const { return inverse_; }
  [[nodiscard]] const Matrix& to_parent() const { return to_parent_; }
  [[nodiscard]] const std::array<Reflection, 8>& reflections() const { return reflections_; }

 private:
  PseudoInverse inverse_;
  Matrix to_parent_;  ///< from child 0
  std::array<Reflection, 8> reflections_;
};

}  // namespace ridgepoint::fmm

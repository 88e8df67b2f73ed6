// The dense operators of the upward and downward passes.
//
// Both kernels fall as 1 / r. So check values are kept multiplied by their box's width, and then
// one set of operators, made for a box of width 1, serves every level. Both are symmetric, so the
// downward operators are the upward ones transposed. Each is applied by parity (see symmetry.hpp).
#pragma once

#include <span>
#include <vector>

#include "miniapps/pvfmm_vlist/kernels/quantity.hpp"
#include "miniapps/pvfmm_vlist/operators/matrix.hpp"
#include "miniapps/pvfmm_vlist/operators/symmetry.hpp"

namespace ridgepoint::fmm {

enum class Direction { up, down };

/// Its products run on the calling thread if a SerialBlas exists.
class Translations {
 public:
  /// `shape` holds the sides of a box of width 1.
  Translations(Quantity quantity, int order, const Point& shape);

  /// Of one box's densities or check values, which are [point][component].
  [[nodiscard]] Index size() const { return to_parent_[0].columns; }

  /// From check values to equivalent densities, in place, for boxes that lie one after another.
  void solve(Direction direction, std::span<double> boxes, std::vector<double>& scratch) const;

  /// Going up, the children's densities are added to the parent's check values (M2M). Going down,
  /// the parent's densities are added to the children's check values (L2L).
  struct Family {
    double* parent;
    std::array<double*, 8> children;  ///< null for those that take no part
  };
  void translate(Direction direction, std::span<const Family> families,
                 std::vector<double>& scratch) const;

  // Of the products, for one box and for one family.
  [[nodiscard]] double solve_flops() const;
  [[nodiscard]] double translate_flops() const;

  // The same operators as whole, square matrices. The translation is from child 0.
  [[nodiscard]] PseudoInverse whole_inverse() const;
  [[nodiscard]] Matrix whole_to_parent() const;
  [[nodiscard]] const Symmetry& symmetry() const { return symmetry_; }

 private:
  [[nodiscard]] Index orbits() const { return std::ssize(symmetry_.orbits()); }
  void fold_children(const Family& family, double* parts) const;
  void unfold_children(double* parts, const Family& family) const;

  Symmetry symmetry_;
  // By parity.
  std::array<PseudoInverse, 8> inverse_;
  std::array<Matrix, 8> to_parent_;  ///< from all of child 0 to that part of the check values
};

}  // namespace ridgepoint::fmm

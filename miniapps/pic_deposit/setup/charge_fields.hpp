// The fields of a charge density that has moved at the velocity beta c for ever. In Fourier space,
// with the solver's own derivative i K, they are
//
//   phi = rho / (eps0 (K^2 - (beta . K)^2))
//   E = -i (K - beta (beta . K)) phi
//   c B = beta x E
//
// The part of E along K, Coulomb's field, is the same for every beta.
//
// A transform repeats the box, which is right only on periodic axes. On an open axis, the wave
// numbers are therefore shifted by the fractions (n + 1/2) / M of their spacing, and the M results
// are averaged. That gives the field in a box M times as long, whose copies have alternating signs.
// It needs no background charge and no more memory, and Gauss's law still holds exactly.
#pragma once

#include "miniapps/pic_deposit/exchange/box_transform.hpp"
#include "miniapps/pic_deposit/setup/problem.hpp"

namespace ridgepoint::pic {

/// E and c B on a rank's nodes, in V/m. A component is empty while it is zero.
using FieldArrays = std::array<std::vector<double>, field_components>;

/// Densities are rho / eps0 on a rank's nodes. All is collective.
class ChargeFields {
 public:
  explicit ChargeFields(const Problem& problem);

  struct Parts {
    bool coulomb = false;
    bool induced = false;  ///< the rest of E
    bool magnetic = false;
  };

  /// Adds some parts of the fields. Returns the largest size of what it has added to E.
  double add(const std::vector<double>& density, const Point& beta, Parts parts,
             FieldArrays& fields) const;

  /// With E_a and E_b the Coulomb fields of two densities in a periodic box: the means of E_a^2,
  /// E_a . E_b and E_b^2.
  [[nodiscard]] Point products(const std::vector<double>& a, const std::vector<double>& b) const;

 private:
  [[nodiscard]] Index3 repeats(const Point& beta) const;

  const Problem& problem_;
  BoxTransform transform_;
};

}  // namespace ridgepoint::pic

// The particles' charge on the nodes of a domain's planes. It is summed in whole numbers, so the
// order of the sum does not matter, and no charge is lost to round-off.
#pragma once

#include <span>

#include "miniapps/xgc_push/kernels/fields.hpp"
#include "miniapps/xgc_push/solver/domains.hpp"

namespace ridgepoint::xgc {

/// One particle's charge. With the most particles that a deck can have, the sum fits an Index.
inline constexpr Index charge_unit = Index{1} << 20U;

class Charge {
 public:
  Charge(const Fields& fields, const Domains& domains);

  /// Replaces the charge with that of every rank's particles, which are in their domains.
  /// Collective.
  void deposit(std::span<const Particle> particles);

  /// As [plane][node], for the domain's own planes. All its ranks have the same.
  [[nodiscard]] std::span<const Index> values() const {
    return std::span(sums_).first(sums_.size() - fields_.mesh.nodes.size());
  }

 private:
  void add(const Particle& particle);
  void combine();

  const Fields& fields_;
  const Domains& domains_;
  std::vector<Index> sums_;  ///< with the next domain's first plane at the end
};

}  // namespace ridgepoint::xgc

// The particles' charge on the nodes of a domain's planes. It is summed in whole numbers, so the
// order of the sum does not matter, and no charge is lost to round-off.
#pragma once

#include <span>

#include "miniapps/xgc_push/exchange/domains.hpp"
#include "miniapps/xgc_push/kernels/fields.hpp"

namespace ridgepoint::xgc {

/// One particle's charge. With the most particles that a deck can have, the sum fits an Index.
inline constexpr Index charge_unit = Index{1} << 20U;

class Charge {
 public:
  Charge(const DeviceFields& fields, const Domains& domains);

  /// Replaces the charge with that of every rank's particles, which are in their domains.
  /// Collective.
  void deposit(const DeviceView<Particle>& particles);

  /// As [plane][node], for the domain's own planes. All its ranks have the same.
  [[nodiscard]] DeviceView<Index> values() const {
    return first_of(sums_, domains_.own_planes * nodes_);
  }

 private:
  void sum_within_domain();
  void pass_on_last_plane(const Region& region);

  const DeviceFields& fields_;
  const Domains& domains_;
  Index nodes_;
  DeviceView<Index> sums_;  ///< with the next domain's first plane at the end
  Exchange exchange_;
};

}  // namespace ridgepoint::xgc

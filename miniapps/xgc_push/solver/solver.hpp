// A rank's particles, and one step of them: sort, push, count the losses, exchange, deposit.
#pragma once

#include "common/parallel/node_array.hpp"
#include "miniapps/xgc_push/kernels/variant.hpp"
#include "miniapps/xgc_push/setup/tokamak.hpp"
#include "miniapps/xgc_push/solver/charge.hpp"

namespace ridgepoint::xgc {

/// Electrons cross many planes between two exchanges, so every node holds them all. Collective.
NodeArray make_potential(const Comm& comm, const Config& config, const Tokamak& tokamak);

Fields fields_of(const Config& config, const Tokamak& tokamak, const NodeArray& potential);

/// Room for a rank's share of the particles, and for the swings of that share.
Index room_for(Index particles, int ranks);

/// Shares the particles among the host's threads.
void push_on_host(const Variant& variant, const Push& push, std::span<Particle> particles);

/// Every member that changes it is collective.
struct Solver {
  Solver(const Comm& all, const Config& settings, const Tokamak& machine, const Variant& kernel);

  void load();
  Index take_step();  ///< returns `step`

  /// Sends the particles to their domains, and deposits their charge.
  void settle();

  /// With the variant. Not collective.
  void push(const DeviceView<Particle>& some, double dt, Index subcycles) const;

  const Comm& comm;
  const Config& config;
  const Tokamak& tokamak;
  const Variant& variant;
  NodeArray potential;
  Fields fields;
  DeviceFields device_fields;
  Domains domains;
  Charge charge;
  Particles particles;
  Index step = 0;
  // Of this rank.
  Index lost = 0;
  Index not_finite = 0;  ///< among the lost
  Index pushed = 0;      ///< particles times steps, since the program started

 private:
  void sort();
  void drop_lost();

  DeviceView<int> places_;  ///< of the triangles, in the order of their flux
  CountingSort sort_;
  DeviceView<Particle> spare_;  ///< for a sort on the device
};

}  // namespace ridgepoint::xgc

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

/// Every member that changes it is collective.
struct Solver {
  Solver(const Comm& all, const Config& settings, const Tokamak& machine, const Variant& kernel);

  void load();
  void take_step();

  /// Sends the particles to their domains, and deposits their charge.
  void settle();

  [[nodiscard]] Push push() const { return {fields, config.dt, config.subcycles}; }

  const Comm& comm;
  const Config& config;
  const Tokamak& tokamak;
  const Variant& variant;
  NodeArray potential;
  Fields fields;
  Domains domains;
  Charge charge;
  std::vector<Particle> particles;
  Index step = 0;
  // Of this rank.
  Index lost = 0;
  Index not_finite = 0;  ///< among the lost
  Index pushed = 0;      ///< particles times steps, since the program started

 private:
  void sort();
  void drop_lost();

  std::vector<int> places_;  ///< of the triangles, in the order of their flux
};

}  // namespace ridgepoint::xgc

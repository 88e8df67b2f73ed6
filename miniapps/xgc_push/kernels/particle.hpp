// An electron's guiding centre.
#pragma once

#include "common/base/constants.hpp"

namespace ridgepoint::xgc {

inline constexpr double charge_over_mass = -elementary_charge / electron_mass;

/// Or the rates at which these change.
template <class Real>
struct State {
  Real r;
  Real turn;  ///< phi, in planes
  Real z;
  Real v;  ///< along B
};

/// It fills a cache line. Energies are over the charge, so they are in volts and below zero.
struct alignas(64) Particle {
  State<double> state;
  double mu;  ///< the magnetic moment
  double id;
  double energy, momentum;  ///< as they were at the start

  /// A push does this after the step that takes it out of the mesh, and moves it no further.
  constexpr void lose() { id = -1 - id; }
  [[nodiscard]] constexpr bool is_lost() const { return id < 0; }
};

inline constexpr int particle_members = sizeof(Particle) / sizeof(double);

}  // namespace ridgepoint::xgc

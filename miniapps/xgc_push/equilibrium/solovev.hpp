// Solov'ev's equilibrium with a constant F = R0 B0, which has a closed form:
//
//   psi = kappa B0 / (2 R0^2 q0) (R^2 Z^2 / kappa^2 + (R^2 - R0^2)^2 / 4)
#pragma once

#include "miniapps/xgc_push/equilibrium/equilibrium.hpp"

namespace ridgepoint::xgc {

/// At 0.414, the plasma would reach R = 0.
inline constexpr double widest_solovev = 0.38;

struct Solovev {
  double major_radius = 0;   ///< R0, of the magnetic axis
  double minor_radius = 0;   ///< from there out to the edge
  double field = 0;          ///< B0
  double elongation = 1;     ///< kappa
  double safety_factor = 1;  ///< q0
  int points_in_r = 0;
};

FluxTable tabulate(const Solovev& shape);

}  // namespace ridgepoint::xgc

// Codes that solve only for the plasma fill the rest of the flux map with one value. The kink at
// the plateau's rim makes a spline ring, and the plateau itself has no poloidal field.
#pragma once

#include "miniapps/xgc_push/equilibrium/equilibrium.hpp"

namespace ridgepoint::xgc {

/// Replaces a plateau by a smooth continuation of the flux. Returns whether there was one.
bool continue_over_plateau(FluxTable& table);

}  // namespace ridgepoint::xgc

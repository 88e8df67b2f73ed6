// A point of a poloidal plane.
#pragma once

namespace ridgepoint::xgc {

struct Place {
  double r = 0;  ///< m from the machine's axis
  double z = 0;  ///< m along it
};

}  // namespace ridgepoint::xgc

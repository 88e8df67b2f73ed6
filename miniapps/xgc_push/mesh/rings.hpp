// A mesh whose nodes lie on flux surfaces.
#pragma once

#include "common/deck/node.hpp"
#include "miniapps/xgc_push/equilibrium/separatrix.hpp"
#include "miniapps/xgc_push/mesh/mesh.hpp"

namespace ridgepoint::xgc {

struct RingsConfig {
  Index cells = 0;  ///< about so many: n rings have 6 n^2
  double wall = 1;  ///< the size of the last ring, as a multiple of the separatrix
  deck::Location where;
};

/// Ring k has 6 k nodes. One ring is the separatrix, and those outside are larger copies of it, as
/// far as the flux map reaches.
MeshSource make_rings(const Separatrix& separatrix, const RingsConfig& config);

}  // namespace ridgepoint::xgc

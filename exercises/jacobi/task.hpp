// Jacobi's iteration in two dimensions: what your file has to define.
#pragma once

#include "common/base/box.hpp"

namespace ridgepoint::exercise {

/// Points (0, 0) to (nx - 1, ny - 1). In both grids, the ring of points round them holds the
/// boundary's values, which are to be read and never written. On one rank a row starts a cache
/// line.
struct Grid {
  double* origin;
  Index pitch;  ///< numbers from one row to the next

  [[nodiscard]] double* row(Index j) const { return origin + j * pitch; }
};

/// Takes `steps` steps. Step 0 reads `a` and writes `b`, step 1 reads `b` and writes `a`, and so
/// on, so the two end up with the last two steps. Other threads may be in here too, with grids of
/// their own.
void relax(Grid a, Grid b, Index nx, Index ny, int steps);

}  // namespace ridgepoint::exercise

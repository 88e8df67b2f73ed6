// The free surface, by images: pressure is odd about the top plane of nodes and vz is even. With
// the images in the halo, the kernels need no special case.
#pragma once

#include "common/parallel/grid_span.hpp"
#include "miniapps/iwave_asg/kernels/sweep.hpp"

namespace ridgepoint::iwave {

/// Writes the images of `block`. `field` is pressure or vz, whichever `half` has just updated.
template <class Real>
void mirror_in_surface(Half half, const GridSpan<Real>& field, const Box& block, int radius) {
  const bool odd = half == Half::pressure;
  const Real sign = odd ? -1 : 1;
  const Box near = block.clipped(2, odd ? 1 : 0, radius);
  for (Index k = near.lo[2]; k < near.hi[2]; ++k) {
    const Index image = odd ? -k : -1 - k;
    for (Index j = near.lo[1]; j < near.hi[1]; ++j) {
      for (Index i = near.lo[0]; i < near.hi[0]; ++i) field(i, j, image) = sign * field(i, j, k);
    }
  }
}

}  // namespace ridgepoint::iwave

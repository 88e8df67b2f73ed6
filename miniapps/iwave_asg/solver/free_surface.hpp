// The free surface, by images: pressure is odd about the top plane of nodes and vz is even. With
// the images in the halo, the kernels need no special case.
#pragma once

#include "common/parallel/grid_span.hpp"
#include "common/parallel/kokkos.hpp"
#include "miniapps/iwave_asg/kernels/sweep.hpp"

namespace ridgepoint::iwave {

template <class Real>
struct Image {
  GridSpan<Real> field;
  bool odd;

  KOKKOS_FUNCTION void operator()(Index i, Index j, Index k) const {
    field(i, j, odd ? -k : -1 - k) = odd ? -field(i, j, k) : field(i, j, k);
  }
};

/// Writes the images of `block`, on the device or else on the calling thread. `field` is pressure
/// or vz, whichever `half` has just updated.
template <class Real>
void mirror_in_surface(Half half, const GridSpan<Real>& field, const Box& block, int radius,
                       bool on_device) {
  const Image<Real> image{field, half == Half::pressure};
  const Box near = block.clipped(2, image.odd ? 1 : 0, radius);
  if (near.empty()) return;
  if (on_device) {
    parallel_points("images", near, image);
  } else {
    for_each_point(near, [&](const Index3& at) { image(at[0], at[1], at[2]); });
  }
}

}  // namespace ridgepoint::iwave

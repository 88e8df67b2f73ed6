// The SIMD kernels that later rungs build on. Each does one half step on a block, on the calling
// thread, and is defined for float and double in the file of the rung that brings it in.
#pragma once

#include "miniapps/iwave_asg/kernels/wavefield.hpp"

namespace ridgepoint::iwave {

template <class Real>
void update_by_rows(const Wavefield<Real>& w, Half which, const Box& block);

template <class Real>
void update_prefetched(const Wavefield<Real>& w, Half which, const Box& block);

/// A short stencil has too few loads to share for a second pass to pay.
template <class Real>
void update_fastest(const Wavefield<Real>& w, Half half, const Box& block) {
  if (w.radius <= largest_radius_by_rows) {
    update_by_rows(w, half, block);
  } else {
    update_prefetched(w, half, block);
  }
}

}  // namespace ridgepoint::iwave

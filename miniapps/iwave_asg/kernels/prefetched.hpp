// The kernel of `prefetched`, which the later rungs build on.
#pragma once

#include "miniapps/iwave_asg/kernels/next_block.hpp"

namespace ridgepoint::iwave {

/// Does one half step on a block, on the calling thread. Defined for float and double.
template <class Real>
void update_prefetched(const Wavefield<Real>& w, Half which, const Box& block,
                       const NextBlock<Real>& next = {});

}  // namespace ridgepoint::iwave

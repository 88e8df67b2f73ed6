// Orders in which a sweep's points can be visited. They cut it into blocks of whole rows and share
// those among Kokkos' threads; what happens inside a block is the variant's affair.
#pragma once

#include <functional>

#include "miniapps/iwave_asg/kernels/sweep.hpp"

namespace ridgepoint::iwave {

/// Does one half step on a block, on the calling thread.
using BlockKernel = std::function<void(Half, const Box&)>;

/// One stage after the other, in tiles of `rows` x `planes` that are independent of each other.
void in_tiles(const Sweep& sweep, const BlockKernel& kernel);

/// All stages together, so that each finds its data in the cache where the one before left it.
void as_wavefront(const Sweep& sweep, const Index3& reach, const StageKernel& kernel);

}  // namespace ridgepoint::iwave

// Temporal blocking: consecutive *stages* of a stencil are interleaved, so that each finds its data
// in the cache where the one before left it. What happens inside a block is the caller's affair.
#pragma once

#include <functional>
#include <span>

#include "common/base/box.hpp"

namespace ridgepoint {

/// The direction in which a thread marches through z.
enum class Heading { upward, downward, either };

/// Each stage has a box of its own, which may be empty. A point is visited only when the stage
/// before has been done within `reach` points of it.
struct Wavefront {
  std::span<const Box> boxes;
  Index3 reach;
  Index3 tile;
  Heading heading = Heading::either;  ///< which lets two threads balance their work as they go
};

/// `heading` is that of the calling thread, and tells where its next block probably lies.
using StageKernel = std::function<void(Index stage, const Box& block, Heading heading)>;

/// With `threads` = 0 it stays on the calling thread, which may be one of Kokkos'.
void run_wavefront(const Wavefront& wavefront, int threads, const StageKernel& kernel);

}  // namespace ridgepoint

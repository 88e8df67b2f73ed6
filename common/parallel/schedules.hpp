// Orders in which a grid's points can be visited. They cut it into blocks and share those among
// threads; what happens inside a block is the caller's affair. With `threads` = 0 they stay on the
// calling thread, which may be one of Kokkos'.
#pragma once

#include <functional>
#include <span>

#include "common/base/box.hpp"

namespace ridgepoint {

/// Tiles that are independent of each other.
void for_each_tile(const Box& box, const Index3& tile, int threads,
                   const std::function<void(const Box&)>& visit);

/// Consecutive *stages*, each on a box of its own, which may be empty. They are interleaved so that
/// each finds its data in the cache where the one before left it. A point is visited only when the
/// stage before has been done within `reach` points of it.
struct Wavefront {
  std::span<const Box> boxes;
  Index3 reach;
  Index3 tile;
  bool downward = false;  ///< whether it marches from the last plane to the first
};

using StageKernel = std::function<void(Index stage, const Box& block)>;

void run_wavefront(const Wavefront& wavefront, int threads, const StageKernel& kernel);

}  // namespace ridgepoint

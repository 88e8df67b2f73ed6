#include "miniapps/iwave_asg/kernels/schedules.hpp"

#include "common/parallel/schedules.hpp"
#include "common/parallel/threads.hpp"

namespace ridgepoint::iwave {
namespace {

void run_block(const Sweep& sweep, Index stage, const Box& block, const BlockKernel& kernel) {
  if (stage == 0 && sweep.starting) sweep.starting(block);
  kernel(sweep.half(stage), block);
  sweep.finished(stage, block);
}

/// Rows stay whole.
Index3 tile_of(const Sweep& sweep) {
  return {2 * longest_axis, sweep.tiles.rows, sweep.tiles.planes};
}

}  // namespace

void in_tiles(const Sweep& sweep, const BlockKernel& kernel) {
  for (Index stage = 0; stage < sweep.stages(); ++stage) {
    for_each_tile(sweep.boxes[stage], tile_of(sweep), thread_count(),
                  [&](const Box& block) { run_block(sweep, stage, block, kernel); });
  }
}

void as_wavefront(const Sweep& sweep, int radius, const BlockKernel& kernel) {
  run_wavefront({sweep.boxes, {radius, radius, radius}, tile_of(sweep), sweep.downward},
                thread_count(),
                [&](Index stage, const Box& block) { run_block(sweep, stage, block, kernel); });
}

}  // namespace ridgepoint::iwave

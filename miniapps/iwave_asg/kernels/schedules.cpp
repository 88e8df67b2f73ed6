#include "miniapps/iwave_asg/kernels/schedules.hpp"

#include "common/parallel/threads.hpp"
#include "common/parallel/tiles.hpp"

namespace ridgepoint::iwave {
namespace {

/// Rows stay whole.
Index3 tile_of(const Sweep& sweep) {
  return {2 * longest_axis, sweep.tiles.rows, sweep.tiles.planes};
}

}  // namespace

void in_tiles(const Sweep& sweep, const BlockKernel& kernel) {
  for (Index stage = 0; stage < sweep.stages(); ++stage) {
    for_each_tile(sweep.boxes[stage], tile_of(sweep), thread_count(), [&](const Box& block) {
      kernel(sweep.half(stage), block);
      sweep.finished(stage, block);
    });
  }
}

void as_wavefront(const Sweep& sweep, const Index3& reach, const StageKernel& kernel) {
  run_wavefront({sweep.boxes, reach, tile_of(sweep), sweep.heading}, thread_count(),
                [&](Index stage, const Box& block, Heading heading) {
                  if (stage == 0 && sweep.starting) sweep.starting(block);
                  kernel(stage, block, heading);
                  sweep.finished(stage, block);
                });
}

}  // namespace ridgepoint::iwave

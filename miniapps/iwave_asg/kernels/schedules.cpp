#include "miniapps/iwave_asg/kernels/schedules.hpp"

#include <limits>
#include <vector>

#include "common/parallel/threads.hpp"

namespace ridgepoint::iwave {
namespace {

constexpr Index far = std::numeric_limits<Index>::max() / 4;

void run_block(const Sweep& sweep, Index stage, const Box& block, const BlockKernel& kernel) {
  if (block.empty()) return;
  kernel(sweep.half(stage), block);
  sweep.finished(stage, block);
}

/// One thread's wavefront. A strip of rows marches through z, with every stage trailing the one
/// before by `radius` rows and planes, which is just enough for its inputs to be ready:
///
///     z ^      . . . 0 0 0 0        stage 0, in its present block
///       |    . 1 1 1 1              stage 1
///       |  2 2 2 2                  stage 2
///       +-------------------> y
void march(const Sweep& sweep, const std::vector<Box>& boxes, Index radius,
           const BlockKernel& kernel) {
  Box lead{{0, far, far}, {1, -far, -far}};  // the range of stage 0's blocks that covers all stages
  for (Index stage = 0; stage < sweep.stages(); ++stage) {
    if (boxes[stage].empty()) continue;
    for (const int axis : {1, 2}) {
      lead.lo[axis] = std::min(lead.lo[axis], boxes[stage].lo[axis] + stage * radius);
      lead.hi[axis] = std::max(lead.hi[axis], boxes[stage].hi[axis] + stage * radius);
    }
  }
  if (lead.empty()) return;
  // Strips of equal height: a thin last one would fetch as many rows of its neighbour as a full
  // one.
  const Index strips =
      std::max<Index>((lead.extent(1) + sweep.tiles.rows / 2) / sweep.tiles.rows, 1);
  const Index rows = round_up(divide_up(lead.extent(1), strips), 2);
  const Index planes = sweep.tiles.planes;
  for (Index j = lead.lo[1]; j < lead.hi[1]; j += rows) {
    for (Index k = lead.lo[2]; k < lead.hi[2]; k += planes) {
      for (Index stage = 0; stage < sweep.stages(); ++stage) {
        const Index lag = stage * radius;
        const Box strip = boxes[stage].clipped(1, j - lag, j - lag + rows);
        run_block(sweep, stage, strip.clipped(2, k - lag, k - lag + planes), kernel);
      }
    }
  }
}

/// Cuts an axis into slabs that threads can advance without each other. A slab shrinks by
/// `radius` at each cut with every stage, and the seams that this leaves are done afterwards:
///
///     stage 2   slab 0  \     seam      /  slab 1
///     stage 1            \             /
///     stage 0             \___________/
struct Cuts {
  int axis;
  Index begin;
  Index length;
  Index slabs;

  [[nodiscard]] Index count(bool seams) const { return seams ? slabs - 1 : slabs; }

  [[nodiscard]] Box clip(const Box& box, bool seam, Index n, Index reach) const {
    const auto edge = [&](Index m) { return begin + part_begin(length, slabs, m); };
    if (seam) return box.clipped(axis, edge(n + 1) - reach, edge(n + 1) + reach);
    return box.clipped(axis, n == 0 ? -far : edge(n) + reach,
                       n == slabs - 1 ? far : edge(n + 1) - reach);
  }
};

/// Into as many slabs as `wanted`, if the box has room for the seams between them.
Cuts cut(const Box& box, int axis, Index wanted, Index widest_seam) {
  const Index room = box.extent(axis) / std::max<Index>(widest_seam, 1);
  return {axis, box.lo[axis], box.extent(axis), std::max<Index>(std::min(wanted, room), 1)};
}

/// Cuts across z are preferred, because memory was first touched in such slabs. Of those, it takes
/// the number that leaves the fewest threads idle when y is cut too.
Cuts cut_across_z(const Box& box, Index threads, Index widest_seam) {
  const auto busy = [&](Index slabs) {
    return slabs * cut(box, 1, threads / slabs, widest_seam).slabs;
  };
  Cuts best = cut(box, 2, threads, widest_seam);
  for (Index slabs = best.slabs - 1; slabs >= 1; --slabs) {
    if (busy(slabs) > busy(best.slabs)) best.slabs = slabs;
  }
  return best;
}

}  // namespace

void in_tiles(const Sweep& sweep, const BlockKernel& kernel) {
  for (Index stage = 0; stage < sweep.stages(); ++stage) {
    const Box& box = sweep.boxes[stage];
    const Index rows = sweep.tiles.rows;
    const Index planes = sweep.tiles.planes;
    const Index in_y = divide_up(box.extent(1), rows);
    parallel_tasks("tiles", in_y * divide_up(box.extent(2), planes), [&](Index tile) {
      const Index j = box.lo[1] + tile % in_y * rows;
      const Index k = box.lo[2] + tile / in_y * planes;
      run_block(sweep, stage, box.clipped(1, j, j + rows).clipped(2, k, k + planes), kernel);
    });
  }
}

void as_wavefront(const Sweep& sweep, int radius, const BlockKernel& kernel) {
  const Index threads = thread_count();
  const Index widest_seam = Index{2} * radius * (sweep.stages() - 1);
  const Cuts z = cut_across_z(sweep.boxes[0], threads, widest_seam);
  for (const bool z_seams : {false, true}) {
    if (z.count(z_seams) == 0) break;
    const Cuts y = cut(sweep.boxes[0], 1, threads / z.count(z_seams), widest_seam);
    for (const bool y_seams : {false, true}) {
      const Index in_y = y.count(y_seams);
      parallel_tasks("wavefront", in_y * z.count(z_seams), [&](Index piece) {
        std::vector<Box> boxes;
        for (Index stage = 0; stage < sweep.stages(); ++stage) {
          const Box strip = y.clip(sweep.boxes[stage], y_seams, piece % in_y, stage * radius);
          boxes.push_back(z.clip(strip, z_seams, piece / in_y, stage * radius));
        }
        march(sweep, boxes, radius, kernel);
      });
    }
  }
}

}  // namespace ridgepoint::iwave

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
  const auto [rows, planes] = std::pair(sweep.tiles.rows, sweep.tiles.planes);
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
    const auto cut = [&](Index m) { return begin + part_begin(length, slabs, m); };
    if (seam) return box.clipped(axis, cut(n + 1) - reach, cut(n + 1) + reach);
    return box.clipped(axis, n == 0 ? -far : cut(n) + reach,
                       n == slabs - 1 ? far : cut(n + 1) - reach);
  }
};

/// As many pieces as there are threads, if the box has room for them. Cuts across z are
/// preferred, because memory was first touched in such slabs.
std::pair<Cuts, Cuts> choose_cuts(const Box& box, Index widest_seam) {
  const Index threads = thread_count();
  const auto room = [&](int axis) {
    return std::max<Index>(box.extent(axis) / std::max<Index>(widest_seam, 1), 1);
  };
  Index in_y = 1;
  Index in_z = 1;
  for (Index z = std::min(threads, room(2)); z >= 1; --z) {
    const Index y = std::min(threads / z, room(1));
    if (y * z > in_y * in_z) std::tie(in_y, in_z) = std::pair(y, z);
  }
  return {{1, box.lo[1], box.extent(1), in_y}, {2, box.lo[2], box.extent(2), in_z}};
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
  const auto cuts = choose_cuts(sweep.boxes[0], Index{2} * radius * (sweep.stages() - 1));
  const Cuts& y = cuts.first;
  const Cuts& z = cuts.second;
  for (const bool z_seams : {false, true}) {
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

#include "common/parallel/schedules.hpp"

#include <limits>
#include <vector>

#include "common/parallel/threads.hpp"

namespace ridgepoint {
namespace {

constexpr Index far = std::numeric_limits<Index>::max() / 4;

template <class Task>
void share(const char* label, Index count, int threads, const Task& task) {
  if (threads > 0) {
    parallel_tasks(label, count, task);
  } else {
    for (Index n = 0; n < count; ++n) task(n);
  }
}

/// The range of stage 0's blocks that covers all stages.
Box lead_of(std::span<const Box> boxes, const Index3& lag) {
  Box lead{{far, far, far}, {-far, -far, -far}};
  for (Index stage = 0; stage < std::ssize(boxes); ++stage) {
    if (boxes[stage].empty()) continue;
    for (int axis = 0; axis < 3; ++axis) {
      lead.lo[axis] = std::min(lead.lo[axis], boxes[stage].lo[axis] + stage * lag[axis]);
      lead.hi[axis] = std::max(lead.hi[axis], boxes[stage].hi[axis] + stage * lag[axis]);
    }
  }
  return lead;
}

/// One thread's wavefront. A strip of rows marches through z, with every stage trailing the one
/// before by the reach, which is just enough for its inputs to be ready:
///
///     z ^      . . . 0 0 0 0        stage 0, in its present block
///       |    . 1 1 1 1              stage 1
///       |  2 2 2 2                  stage 2
///       +-------------------> y
void march(std::span<const Box> boxes, Index3 lag, Index3 tile, const StageKernel& kernel) {
  if (tile[0] >= lead_of(boxes, {}).extent(0)) lag[0] = 0;
  const Box lead = lead_of(boxes, lag);
  if (lead.empty()) return;
  // Strips of equal height: a thin last one would fetch as many rows of its neighbour as a full
  // one.
  const Index strips = std::max<Index>((lead.extent(1) + tile[1] / 2) / tile[1], 1);
  tile[1] = round_up(divide_up(lead.extent(1), strips), 2);
  const auto run_stages = [&](const Index3& corner) {
    for (Index stage = 0; stage < std::ssize(boxes); ++stage) {
      Box block = boxes[stage];
      for (int axis = 0; axis < 3; ++axis) {
        const Index first = corner[axis] - stage * lag[axis];
        block = block.clipped(axis, first, first + tile[axis]);
      }
      if (!block.empty()) kernel(stage, block);
    }
  };
  for (Index i = lead.lo[0]; i < lead.hi[0]; i += tile[0]) {
    for (Index j = lead.lo[1]; j < lead.hi[1]; j += tile[1]) {
      for (Index k = lead.lo[2]; k < lead.hi[2]; k += tile[2]) run_stages({i, j, k});
    }
  }
}

/// Cuts an axis into slabs that threads can advance without each other. A slab shrinks by
/// the reach at each cut with every stage, and the seams that this leaves are done afterwards:
///
///     stage 2   slab 0  \     seam      /  slab 1
///     stage 1            \             /
///     stage 0             \___________/
struct Cuts {
  int axis;
  Index begin;
  Index length;
  Index slabs;
  Index reach;

  [[nodiscard]] Index count(bool seams) const { return seams ? slabs - 1 : slabs; }

  [[nodiscard]] Box clip(const Box& box, bool seam, Index n, Index stage) const {
    const auto edge = [&](Index m) { return begin + part_begin(length, slabs, m); };
    const Index depth = stage * reach;
    if (seam) return box.clipped(axis, edge(n + 1) - depth, edge(n + 1) + depth);
    return box.clipped(axis, n == 0 ? -far : edge(n) + depth,
                       n == slabs - 1 ? far : edge(n + 1) - depth);
  }
};

/// Into as many slabs as `wanted`, if the first box has room for the seams between them.
Cuts cut(const Wavefront& wavefront, int axis, Index wanted) {
  const Box& box = wavefront.boxes[0];
  const Index reach = wavefront.reach[axis];
  const Index widest_seam = 2 * reach * (std::ssize(wavefront.boxes) - 1);
  const Index room = box.extent(axis) / std::max<Index>(widest_seam, 1);
  return {axis, box.lo[axis], box.extent(axis), std::max<Index>(std::min(wanted, room), 1), reach};
}

/// Cuts across z are preferred, because memory was first touched in such slabs. Of those, it takes
/// the number that leaves the fewest threads idle when y is cut too.
Cuts cut_across_z(const Wavefront& wavefront, Index threads) {
  const auto busy = [&](Index slabs) { return slabs * cut(wavefront, 1, threads / slabs).slabs; };
  Cuts best = cut(wavefront, 2, threads);
  for (Index slabs = best.slabs - 1; slabs >= 1; --slabs) {
    if (busy(slabs) > busy(best.slabs)) best.slabs = slabs;
  }
  return best;
}

Box mirrored_in_z(const Box& box) { return box.with(2, -box.hi[2], -box.lo[2]); }

}  // namespace

void for_each_tile(const Box& box, const Index3& tile, int threads,
                   const std::function<void(const Box&)>& visit) {
  const Box tiles = box_of({divide_up(box.extent(0), tile[0]), divide_up(box.extent(1), tile[1]),
                            divide_up(box.extent(2), tile[2])});
  share("tiles", tiles.size(), threads, [&](Index n) {
    const Index3 place = tiles.point(n);
    Box block = box;
    for (int axis = 0; axis < 3; ++axis) {
      const Index first = box.lo[axis] + place[axis] * tile[axis];
      block = block.clipped(axis, first, first + tile[axis]);
    }
    visit(block);
  });
}

void run_wavefront(const Wavefront& wavefront, int threads, const StageKernel& kernel) {
  if (wavefront.downward) {
    std::vector<Box> images;
    std::ranges::transform(wavefront.boxes, std::back_inserter(images), mirrored_in_z);
    return run_wavefront(
        {images, wavefront.reach, wavefront.tile}, threads,
        [&](Index stage, const Box& block) { kernel(stage, mirrored_in_z(block)); });
  }
  const int workers = std::max(threads, 1);
  const Cuts z = cut_across_z(wavefront, workers);
  for (const bool z_seams : {false, true}) {
    if (z.count(z_seams) == 0) break;
    const Cuts y = cut(wavefront, 1, workers / z.count(z_seams));
    for (const bool y_seams : {false, true}) {
      const Index in_y = y.count(y_seams);
      share("wavefront", in_y * z.count(z_seams), threads, [&](Index piece) {
        std::vector<Box> boxes;
        for (Index stage = 0; stage < std::ssize(wavefront.boxes); ++stage) {
          const Box strip = y.clip(wavefront.boxes[stage], y_seams, piece % in_y, stage);
          boxes.push_back(z.clip(strip, z_seams, piece / in_y, stage));
        }
        march(boxes, wavefront.reach, wavefront.tile, kernel);
      });
    }
  }
}

}  // namespace ridgepoint

#include "common/parallel/wavefront.hpp"

#include <atomic>
#include <deque>
#include <limits>
#include <thread>
#include <vector>

#include "common/parallel/threads.hpp"

namespace ridgepoint {
namespace {

constexpr Index far = std::numeric_limits<Index>::max() / 4;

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

/// The stages' boxes, cut into strips of rows. A strip marches through z, with every stage trailing
/// the one before by the reach, which is just enough for its inputs to be ready:
///
///     z ^      . . . 0 0 0 0        stage 0, in its present block
///       |    . 1 1 1 1              stage 1
///       |  2 2 2 2                  stage 2
///       +-------------------> y
class Strips {
 public:
  Strips(std::vector<Box> boxes, const Wavefront& wavefront, const StageKernel& kernel)
      : boxes_(std::move(boxes)), lag_(wavefront.reach), tile_(wavefront.tile), kernel_(kernel) {
    if (tile_[0] >= lead_of(boxes_, {}).extent(0)) lag_[0] = 0;
    const Box lead = lead_of(boxes_, lag_);
    if (lead.empty()) return;
    // Of equal height: a thin last one would fetch as many rows of its neighbour as a full one.
    const Index in_y = std::max<Index>((lead.extent(1) + tile_[1] / 2) / tile_[1], 1);
    tile_[1] = round_up(divide_up(lead.extent(1), in_y), 2);
    for (Index i = lead.lo[0]; i < lead.hi[0]; i += tile_[0]) {
      for (Index j = lead.lo[1]; j < lead.hi[1]; j += tile_[1]) corners_.push_back({i, j});
    }
  }

  [[nodiscard]] Index count() const { return std::ssize(corners_); }
  [[nodiscard]] Index planes() const { return tile_[2]; }

  /// The planes that stage 0 has to cover on a march in this direction.
  [[nodiscard]] std::pair<Index, Index> range(Heading heading) const {
    const Box lead = lead_of(boxes_, {0, 0, heading == Heading::upward ? lag_[2] : -lag_[2]});
    return {lead.lo[2], lead.hi[2]};
  }

  /// All stages of the block whose stage 0 begins at plane `k`. Stage s keeps below
  /// `ceiling` + s times the reach.
  void advance(Index strip, Index k, Heading heading, Index ceiling = far) const {
    const Index3 corner{corners_[strip][0], corners_[strip][1], k};
    const Index3 lag{lag_[0], lag_[1], heading == Heading::upward ? lag_[2] : -lag_[2]};
    for (Index stage = 0; stage < std::ssize(boxes_); ++stage) {
      Box block = boxes_[stage].clipped(2, -far, ceiling + stage * lag_[2]);
      for (int axis = 0; axis < 3; ++axis) {
        const Index first = corner[axis] - stage * lag[axis];
        block = block.clipped(axis, first, first + tile_[axis]);
      }
      if (!block.empty()) kernel_(stage, block, heading);
    }
  }

  /// What is left of a strip when a march from below and one from above have met at plane `k`.
  void close_seam(Index strip, Index k) const {
    const Index end = k + 2 * (std::ssize(boxes_) - 1) * lag_[2];
    for (Index first = k; first < end; first += tile_[2]) advance(strip, first, Heading::upward, k);
  }

  void march(Heading heading) const {
    const auto [begin, end] = range(heading);
    for (Index strip = 0; strip < count(); ++strip) {
      for (Index done = 0; done < end - begin; done += tile_[2])
        advance(strip, heading == Heading::upward ? begin + done : end - done - tile_[2], heading);
    }
  }

 private:
  std::vector<Box> boxes_;
  Index3 lag_;
  Index3 tile_;
  const StageKernel& kernel_;
  std::vector<std::array<Index, 2>> corners_;
};

/// Two threads march through each strip from its two ends, until they meet. So the faster one takes
/// more of it, and neither waits long for a core that is slowed or has more absorbing layers. The
/// last to arrive closes the seam, while the other starts on the next strip.
class MarchFromBothEnds {
 public:
  explicit MarchFromBothEnds(Strips strips)
      : strips_(std::move(strips)),
        first_plane_(strips_.range(Heading::upward).first),
        blocks_(std::max<Index>(
            divide_up(strips_.range(Heading::downward).second - first_plane_, strips_.planes()),
            1)),
        progress_(strips_.count()) {}

  /// Each of the two calls it. Either can finish alone, if the other is late.
  void take_part(Heading heading) {
    Index safe = blocks_;  // so many blocks depend only on this thread's own in the strip before
    for (Index strip = 0; strip < strips_.count(); ++strip) {
      Progress& progress = progress_[strip];
      Index taken = 0;
      while (progress.claimed++ < blocks_) {
        if (taken == safe) wait_for_strips_before(strip);
        const Index block = heading == Heading::upward ? taken : blocks_ - 1 - taken;
        strips_.advance(strip, plane_of(block), heading);
        ++taken;
        if (++progress.done < blocks_) continue;
        wait_for_strips_before(strip);
        strips_.close_seam(strip, plane_of(heading == Heading::upward ? taken : blocks_ - taken));
        closed_ = strip + 1;
      }
      safe = taken;
    }
  }

 private:
  struct Progress {
    std::atomic<Index> claimed = 0;
    std::atomic<Index> done = 0;
  };

  [[nodiscard]] Index plane_of(Index block) const {
    return first_plane_ + block * strips_.planes();
  }

  void wait_for_strips_before(Index strip) const {
    while (closed_ < strip) std::this_thread::yield();
  }

  Strips strips_;
  Index first_plane_;
  Index blocks_;
  std::vector<Progress> progress_;  ///< by strip
  std::atomic<Index> closed_ = 0;   ///< so many strips are complete
};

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

/// The boxes of the pieces that can be done at the same time: slabs or seams, on each axis.
std::vector<std::vector<Box>> pieces_of(std::span<const Box> boxes, const Cuts& y, bool y_seams,
                                        const Cuts& z, bool z_seams) {
  std::vector<std::vector<Box>> pieces;
  for (Index in_z = 0; in_z < z.count(z_seams); ++in_z) {
    for (Index in_y = 0; in_y < y.count(y_seams); ++in_y) {
      std::vector<Box>& piece = pieces.emplace_back();
      for (Index stage = 0; stage < std::ssize(boxes); ++stage)
        piece.push_back(z.clip(y.clip(boxes[stage], y_seams, in_y, stage), z_seams, in_z, stage));
    }
  }
  return pieces;
}

void march_in_pairs(const std::vector<std::vector<Box>>& pieces, const Wavefront& wavefront,
                    const StageKernel& kernel) {
  std::deque<MarchFromBothEnds> marches;
  for (const std::vector<Box>& piece : pieces)
    marches.emplace_back(Strips(piece, wavefront, kernel));
  parallel_tasks("wavefront", 2 * std::ssize(pieces), [&](Index n) {
    marches[n / 2].take_part(n % 2 == 0 ? Heading::upward : Heading::downward);
  });
}

}  // namespace

void run_wavefront(const Wavefront& wavefront, int threads, const StageKernel& kernel) {
  const Heading heading =
      wavefront.heading == Heading::downward ? Heading::downward : Heading::upward;
  if (threads == 0)
    return Strips({wavefront.boxes.begin(), wavefront.boxes.end()}, wavefront, kernel)
        .march(heading);
  Cuts z = cut_across_z(wavefront, threads);
  const bool paired = wavefront.heading == Heading::either && z.slabs % 2 == 0;
  if (paired) z.slabs /= 2;
  for (const bool z_seams : {false, true}) {
    if (z.count(z_seams) == 0) break;
    const int team = paired && !z_seams ? 2 : 1;
    const Cuts y = cut(wavefront, 1, threads / team / z.count(z_seams));
    for (const bool y_seams : {false, true}) {
      if (y.count(y_seams) == 0) break;
      const auto pieces = pieces_of(wavefront.boxes, y, y_seams, z, z_seams);
      if (team == 2) {
        march_in_pairs(pieces, wavefront, kernel);
      } else {
        parallel_tasks("wavefront", std::ssize(pieces),
                       [&](Index n) { Strips(pieces[n], wavefront, kernel).march(heading); });
      }
    }
  }
}

}  // namespace ridgepoint

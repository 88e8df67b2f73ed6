// Software prefetch for a kernel that reads a block in the cache's time and then computes on it at
// length. The processor's own prefetch would leave the memory idle meanwhile. So the next block's
// lines are asked for a few at a time, all through the work on this one.
#pragma once

#include <algorithm>
#include <array>

#include "common/base/box.hpp"
#include "common/simd/pack.hpp"
#include "miniapps/dg_octree/kernels/operator.hpp"

namespace ridgepoint::dg {

/// Cache lines to ask for, a few in each turn of a loop.
struct PrefetchStream {
  static constexpr Index line = simd::cache_line_bytes / sizeof(double);

  const double* next = nullptr;
  Index lines_a_turn = 0;

  RIDGEPOINT_INLINE void turn() {
    for (Index n = 0; n < lines_a_turn; ++n, next += line) simd::prefetch_far(next);
  }
};

class Lookahead {
 public:
  /// Ranges are asked for in the order in which they are added. Those too many are left out.
  void add(const double* first, Index count) {
    if (count == 0 || end_ == std::ssize(ranges_)) return;
    ranges_[end_++] = {first, first + count};
    numbers_ += count;
  }

  /// The traces that so many links lead to. Those of one batch and face share their lines.
  void add_linked(const Operator& op, const double* traces, const Link* links, Index count) {
    const auto first = ranges_.begin() + end_;
    for (const Link& link : std::span(links, count)) {
      const double* const block = traces + (link.offset & -op.lanes);
      if (std::ranges::find(first, ranges_.begin() + end_, block, &Range::first) ==
          ranges_.begin() + end_)
        add(block, op.trace_size());
    }
  }

  void clear() { next_ = end_ = numbers_ = 0; }

  /// So many turns are to ask for everything.
  void spread_over(Index turns) { turns_ = turns; }

  /// For a loop of so many turns. It may run on a little past a range's end, which is harmless.
  /// A loop serves only one range, so a short one wastes turns, and the later loops make up for it.
  RIDGEPOINT_INLINE PrefetchStream stream(Index turns) {
    if (next_ == end_) return {};
    constexpr Index line = PrefetchStream::line;
    Range& range = ranges_[next_];
    const Index left = range.end - range.first;
    PrefetchStream result{range.first, divide_up(numbers_, std::max(turns_, turns) * line)};
    if (turns * result.lines_a_turn * line > left)
      result.lines_a_turn = divide_up(left, turns * line);
    const Index asked = std::min(left, turns * result.lines_a_turn * line);
    range.first += asked;
    numbers_ -= asked;
    turns_ -= turns;
    next_ += asked == left ? 1 : 0;
    return result;
  }

 private:
  struct Range {
    const double* first;
    const double* end;
  };
  std::array<Range, 48> ranges_;
  Index next_ = 0;
  Index end_ = 0;
  Index numbers_ = 0;  ///< that are still to be asked for
  Index turns_ = 0;    ///< that are left for them
};

}  // namespace ridgepoint::dg

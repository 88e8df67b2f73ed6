// Software prefetch for a kernel that reads a block in the cache's time and then computes on it at
// length. The processor's own prefetch would leave the memory idle meanwhile. So the next block's
// lines are asked for a few at a time, all through the work on this one.
#pragma once

#include <array>

#include "common/base/box.hpp"
#include "common/simd/pack.hpp"

namespace ridgepoint::dg {

class Lookahead {
 public:
  /// Ranges are asked for in the order in which they are added. Those too many are left out.
  void add(const double* first, Index count) {
    if (count == 0 || end_ == std::ssize(ranges_)) return;
    ranges_[end_++] = {first, divide_up(count, line)};
    lines_ += divide_up(count, line);
  }

  /// So many calls of step() are to ask for everything.
  void spread_over(Index steps) { share_ = divide_up(lines_, steps); }

  RIDGEPOINT_INLINE void step() {
    for (Index wanted = share_; wanted > 0 && next_ < end_;) {
      Range& range = ranges_[next_];
      const Index count = std::min(wanted, range.lines);
      for (Index n = 0; n < count; ++n) simd::prefetch_far(range.first + n * line);
      range = {range.first + count * line, range.lines - count};
      wanted -= count;
      next_ += range.lines == 0 ? 1 : 0;
    }
  }

 private:
  static constexpr Index line = simd::cache_line_bytes / sizeof(double);

  struct Range {
    const double* first;
    Index lines;
  };
  std::array<Range, 48> ranges_;
  Index next_ = 0;
  Index end_ = 0;
  Index lines_ = 0;
  Index share_ = 0;
};

}  // namespace ridgepoint::dg

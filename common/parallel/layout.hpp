// Where the points of a 3-D array lie in memory. Plain arithmetic, so that memory can be planned
// without being allocated.
#pragma once

#include "common/base/box.hpp"
#include "common/simd/width.hpp"

namespace ridgepoint {

/// In items. Point 0 of every row starts a cache line.
struct Layout {
  Index origin = 0;  ///< of point (0, 0, 0)
  Index row_pitch = 0;
  Index plane_pitch = 0;
  Index size = 0;
};

/// The gap between two rows holds the right halo of one and the left halo of the next. If both are
/// always zero they can be the same points, which often saves a cache line in each row.
enum class RowHalos { separate, shared };

/// There are `halo` points on both sides of each axis, and in x a vector may reach past the end of
/// a row.
inline Layout make_layout(const Index3& points, const Index3& halo, Index item_bytes,
                          RowHalos row_halos = RowHalos::separate) {
  const Index line = simd::cache_line_bytes / item_bytes;
  const Index lanes = std::max<Index>(simd::native_bytes / item_bytes, 1);
  const Index right_end = std::max(round_up(points[0], lanes), points[0] + halo[0]);
  const Index lines = divide_up(right_end + (row_halos == RowHalos::shared ? 0 : halo[0]), line);
  // A pitch that is no multiple of 8 lines puts 16 successive rows in different cache sets.
  const Index row = (lines % 8 == 0 ? lines + 1 : lines) * line;
  // Planes lie 23 lines past a multiple of 4 KiB: any dozen of them then fall in sets far apart.
  // In a grid of one row to a plane, the rows' pitch does that already.
  const Index plane =
      points[1] + halo[1] == 1
          ? row
          : round_up(row * (points[1] + 2 * halo[1]) + (64 - 23) * line, 64 * line) -
                (64 - 23) * line;
  const Index margin = round_up(halo[0] + lanes, line);
  return {.origin = halo[2] * plane + halo[1] * row + margin,
          .row_pitch = row,
          .plane_pitch = plane,
          .size = plane * (points[2] + 2 * halo[2]) + 2 * margin};
}

inline Layout make_layout(const Index3& points, Index halo, Index item_bytes) {
  return make_layout(points, {halo, halo, halo}, item_bytes);
}

}  // namespace ridgepoint

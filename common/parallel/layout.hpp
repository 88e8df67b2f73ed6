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

/// There are `halo` points on both sides of each axis, and in x a vector may reach past the end of
/// a row.
inline Layout make_layout(const Index3& points, const Index3& halo, Index item_bytes) {
  const Index line = simd::cache_line_bytes / item_bytes;
  const Index lanes = std::max<Index>(simd::native_bytes / item_bytes, 1);
  // A pitch of an odd number of lines makes successive rows visit every cache set. The gap
  // between two rows holds the right halo of one and the left halo of the next.
  const Index row =
      (divide_up(std::max(round_up(points[0], lanes), points[0] + halo[0]) + halo[0], line) | 1) *
      line;
  // Planes lie 23 lines past a multiple of 4 KiB: any dozen of them then fall in sets far apart.
  const Index plane =
      round_up(row * (points[1] + 2 * halo[1]) + (64 - 23) * line, 64 * line) - (64 - 23) * line;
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

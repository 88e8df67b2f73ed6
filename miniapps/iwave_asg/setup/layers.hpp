// Where the absorbing layers cross a subdomain, and how their memory variables are laid out.
#pragma once

#include "common/parallel/layout.hpp"
#include "miniapps/iwave_asg/config/grid.hpp"
#include "miniapps/iwave_asg/kernels/layer_slots.hpp"

namespace ridgepoint::iwave {

/// In x the layers are widened to whole vectors, with no damping in the added points.
inline LayerSlots layer_slots(const Grid& grid, const Box& subdomain, int axis, int value_bytes) {
  const Index unit = axis == 0 ? simd::native_bytes / value_bytes : 1;
  const Index end = round_up(subdomain.extent(axis), unit);
  if (grid.layers()[axis] == 0) return {0, end, 0};
  const Box model = grid.model_box().relative_to(subdomain.lo);
  // The velocity that has the last model node's index already lies in the high layer.
  const Index first_high = model.hi[axis] - 1;
  const Index low_end = round_up(std::clamp<Index>(model.lo[axis], 0, end), unit);
  const Index high_begin =
      first_high >= subdomain.extent(axis) ? end : round_down(std::max(first_high, low_end), unit);
  return {low_end, high_begin, low_end + end - high_begin};
}

inline Layout memory_layout(const LayerSlots& slots, const Box& subdomain, int axis,
                            int value_bytes) {
  if (slots.count == 0) return {};
  return make_layout(box_of(subdomain.extents()).with(axis, 0, slots.count).extents(), 0,
                     value_bytes);
}

}  // namespace ridgepoint::iwave

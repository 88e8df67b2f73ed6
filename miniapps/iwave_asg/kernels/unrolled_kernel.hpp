// A block of a half step, unrolled in y and z.
//
// At order 10 a row kernel reads about thirty rows to write one. They do not fit the L1 cache, so
// it waits for L2. Here neighbouring outputs share their loads in registers, and z has a pass of
// its own, so that the rows of the y stencil stay in L1 until their last use.
#pragma once

#include "miniapps/iwave_asg/kernels/axis_update.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"

namespace ridgepoint::iwave {

enum class Prefetch { no, yes };

inline constexpr int planes_at_once = 4;
inline constexpr int rows_at_once = 2;

template <int radius, Half half, int planes, Prefetch prefetch, class Real>
[[gnu::noinline]] void z_pass(const Wavefield<Real>& w, Index begin, Index end, Index j, Index k) {
  const AxisUpdate<radius, half, 2, planes, Real> along_z(w, j, k);
  const Index next_call = w.pressure.row_pitch;
  for (Index i = begin; i < end; i += simd::native_lanes<Real>) {
    along_z(i);
    if constexpr (prefetch == Prefetch::yes) along_z.prefetch(i + next_call);
  }
}

template <int radius, Half half, int rows, Prefetch prefetch, class Real>
[[gnu::noinline]] void yx_pass(const Wavefield<Real>& w, Index begin, Index end, Index j, Index k) {
  static_assert(rows <= 2);
  const AxisUpdate<radius, half, 1, rows, Real> along_y(w, j, k);
  const AxisUpdate<radius, half, 0, 1, Real> first_row(w, j, k);
  const AxisUpdate<radius, half, 0, 1, Real> second_row(w, j + rows - 1, k);
  const Index next_call = rows * w.pressure.row_pitch;
  for (Index i = begin; i < end; i += simd::native_lanes<Real>) {
    along_y(i);
    first_row(i);
    if constexpr (rows == 2) second_row(i);
    if constexpr (prefetch == Prefetch::yes) {
      along_y.prefetch(i + next_call);
      first_row.prefetch(i + next_call);
      if constexpr (rows == 2) second_row.prefetch(i + next_call);
    }
  }
}

/// Calls `visit(first, size)` for groups of `size` indices along an axis, and of 1 where a whole
/// group would cross the end of the block or the face of a layer.
template <int size, class Visit>
void in_groups(const Box& block, int axis, const LayerSlots& slots, Visit visit) {
  for (Index n = block.lo[axis]; n < block.hi[axis];) {
    const auto crosses = [&](Index face) { return n < face && face < n + size; };
    if (crosses(block.hi[axis]) || crosses(slots.low_end) || crosses(slots.high_begin)) {
      visit(n++, std::integral_constant<int, 1>{});
    } else {
      visit(n, std::integral_constant<int, size>{});
      n += size;
    }
  }
}

template <int radius, Half half, Prefetch prefetch, class Real>
void two_passes(const Wavefield<Real>& w, const Box& block) {
  const Index begin = block.lo[0];
  const Index end = block.hi[0];
  in_groups<planes_at_once>(block, 2, w.gradient[2].damping.slots, [&](Index first, auto planes) {
    for (Index j = block.lo[1]; j < block.hi[1]; ++j) {
      z_pass<radius, half, planes, prefetch>(w, begin, end, j, first);
    }
    for (Index k = first; k < first + planes; ++k) {
      in_groups<rows_at_once>(block, 1, w.gradient[1].damping.slots, [&](Index j, auto rows) {
        yx_pass<radius, half, rows, prefetch>(w, begin, end, j, k);
      });
    }
  });
}

template <Prefetch prefetch, class Real>
void update_unrolled(const Wavefield<Real>& w, Half which, const Box& block) {
  specialise(w.radius, which,
             [&]<int radius, Half half> { two_passes<radius, half, prefetch>(w, block); });
  if (which == Half::velocity) clear_overhang(w, block);
}

}  // namespace ridgepoint::iwave

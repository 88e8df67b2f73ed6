// A block of a half step, unrolled in y and z.
//
// At order 10 a row kernel reads about thirty rows to write one. They do not fit the L1 cache, so
// it waits for L2. Here neighbouring outputs share their loads in registers, and z has a pass of
// its own, so that the rows of the y stencil stay in L1 until their last use. A short
// stencil has too few loads to share for a second pass to pay, and takes two planes in one pass.
#pragma once

#include "miniapps/iwave_asg/kernels/pass.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"

namespace ridgepoint::iwave {

/// Cuts a block along an axis at the faces of the layers, and each piece into a part of whole
/// groups of `size` and a remainder. Calls `visit(part, size or 1)`.
template <int size, class Visit>
void in_groups(const Box& block, int axis, const LayerSlots& slots, Visit visit) {
  const std::array faces{block.lo[axis], slots.low_end, slots.high_begin, block.hi[axis]};
  for (std::size_t n = 0; n < 3; ++n) {
    const Box piece = block.clipped(axis, faces[n], faces[n + 1]);
    const Index middle = piece.lo[axis] + round_down(piece.extent(axis), size);
    if (piece.lo[axis] < middle)
      visit(piece.with(axis, piece.lo[axis], middle), std::integral_constant<int, size>{});
    if (middle < piece.hi[axis])
      visit(piece.with(axis, middle, piece.hi[axis]), std::integral_constant<int, 1>{});
  }
}

template <int radius, Half half, Prefetch prefetch, class Real>
void two_passes(const Wavefield<Real>& w, const Box& block, NextBlock<Real> next) {
  const NextBlock<Real> next_in_z_pass = next.split();
  const auto in_plane = [&](const Box& plane) {
    in_groups<rows_at_once>(
        plane, 1, w.gradient[1].damping.slots, [&](const Box& strip, auto rows) {
          Pass<radius, half, Axes::yx, decltype(rows)::value, prefetch, Real>::run(w, strip, next);
        });
  };
  in_groups<planes_at_once>(
      block, 2, w.gradient[2].damping.slots, [&](const Box& part, auto planes) {
        for (Index first = part.lo[2]; first < part.hi[2]; first += planes) {
          Pass<radius, half, Axes::z, decltype(planes)::value, prefetch, Real>::run(
              w, part.with(2, first, first + planes), next_in_z_pass);
          for (Index k = first; k < first + planes; ++k) in_plane(part.with(2, k, k + 1));
        }
      });
}

template <int radius, Half half, Prefetch prefetch, class Real>
void one_pass(const Wavefield<Real>& w, const Box& block, const NextBlock<Real>& next) {
  in_groups<planes_in_one_pass>(
      block, 2, w.gradient[2].damping.slots, [&](const Box& part, auto planes) {
        for (Index first = part.lo[2]; first < part.hi[2]; first += planes) {
          Pass<radius, half, Axes::zyx, decltype(planes)::value, prefetch, Real>::run(
              w, part.with(2, first, first + planes), next);
        }
      });
}

template <Prefetch prefetch, class Real>
void update_unrolled(const Wavefield<Real>& w, Half which, const Box& block,
                     const NextBlock<Real>& next = {}) {
  specialise(w.radius, which, [&]<int radius, Half half> {
    if constexpr (radius <= largest_radius_in_one_pass) {
      one_pass<radius, half, prefetch>(w, block, next);
    } else {
      two_passes<radius, half, prefetch>(w, block, next);
    }
  });
  if (which == Half::velocity) clear_overhang(w, block);
}

}  // namespace ridgepoint::iwave

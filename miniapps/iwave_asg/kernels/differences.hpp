// The staggered difference of whole SIMD packs, along a row and across rows.
#pragma once

#include <array>

#include "common/simd/bundle.hpp"
#include "miniapps/iwave_asg/kernels/physics.hpp"

namespace ridgepoint::iwave {

/// An unrolled loop has more rows than there are registers for pointers, so its addresses are
/// worked out afresh from a few. A short stencil on one row is faster with the compiler's own
/// choice.
constexpr bool has_many_rows(int radius, int count) { return radius > 2 || count > 1; }

template <bool many_rows, class Item>
RIDGEPOINT_INLINE Item* anchored(Item* pointer) {
  return many_rows ? simd::opaque(pointer) : pointer;
}

/// Off its place, a pack as wide as a cache line always straddles two, and its load costs double.
/// An unrolled loop shuffles its packs out of three aligned ones instead.
template <bool many_rows, class Real>
RIDGEPOINT_INLINE simd::Pack<Real> beside(const Real* centre, int shift) {
  using Pack = simd::Pack<Real>;
  constexpr int lanes = Pack::lanes;
  if constexpr (!many_rows) {
    return Pack::load(centre + shift);
  } else if constexpr (simd::native_bytes < simd::cache_line_bytes) {
    return Pack::load_shifted(centre, shift);
  } else {
    const Real* const low = shift < 0 ? centre - lanes : centre;
    return Pack::window(Pack::load(low), Pack::load(low + lanes), (shift + lanes) % lanes);
  }
}

/// Between `centre + behind` and the next point, where `centre` is aligned.
template <int radius, bool many_rows, class Ratios, class Real>
RIDGEPOINT_INLINE simd::Pack<Real> along_row(const Ratios& ratio, const Real* centre, int behind) {
  return staggered_difference<radius>(
      ratio, [&](int m) RIDGEPOINT_INLINE_LAMBDA { return beside<many_rows>(centre, behind + m); });
}

/// For so many successive rows or planes, from the first sample of the first. They share their
/// loads, so that 2 R + outputs - 1 serve for all.
template <int radius, int outputs, bool many_rows, class Ratios, class Real>
RIDGEPOINT_INLINE simd::Bundle<Real, outputs> across_rows(const Ratios& ratio,
                                                          const simd::Pitch<Real>& pitch,
                                                          const Real* first) {
  std::array<const Real*, (2 * radius + outputs + 2) / 4> every_fourth{};
#pragma GCC unroll 8
  for (std::size_t n = 0; n < every_fourth.size(); ++n)
    every_fourth[n] = anchored<many_rows>(n == 0 ? first : pitch.row(every_fourth[n - 1], 4));
  return staggered_difference<radius>(ratio, [&](int m) RIDGEPOINT_INLINE_LAMBDA {
    return simd::Bundle<Real, outputs>::of([&](int n) RIDGEPOINT_INLINE_LAMBDA {
      const int row = n + radius - 1 + m;
      const auto sample = simd::Pack<Real>::load(pitch.row(every_fourth[row / 4], row % 4));
      return outputs > 1 ? held(sample) : sample;  // or GCC loads it again for each use
    });
  });
}

}  // namespace ridgepoint::iwave

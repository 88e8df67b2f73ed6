// A half step's derivative along one axis, in SIMD, with the absorbing layers applied.
#pragma once

#include <array>

#include "common/simd/bundle.hpp"
#include "miniapps/iwave_asg/kernels/physics.hpp"
#include "miniapps/iwave_asg/kernels/wavefield.hpp"

namespace ridgepoint::iwave {

/// A long stencil has more rows than there are registers for pointers, so its addresses are worked
/// out afresh from a few. A short one is faster with the compiler's own choice.
template <int radius, class Item>
RIDGEPOINT_INLINE Item* anchored(Item* pointer) {
  return radius > 2 ? simd::opaque(pointer) : pointer;
}

/// Gives `count` packs at once: from successive planes for z, and from successive rows for x and
/// y. Along y and z they share their loads, so that 2 R + count - 1 serve for all.
///
/// It is a local copy of what the loop needs. The compiler then knows that the loop's stores
/// cannot change it, and keeps it in registers.
template <int radius, Half half, int axis, int count, class Real>
class Derivative {
  using Pack = simd::Pack<Real>;
  using Bundle = simd::Bundle<Real, count>;

  /// Velocity lies ahead of the node with its index, and pressure behind the velocity.
  static constexpr int first_sample = (half == Half::velocity ? 1 : 0) - radius;

 public:
  /// For the plane `k`, or for the planes from there on.
  RIDGEPOINT_INLINE Derivative(const Wavefield<Real>& w, Index k, const simd::Pitch<Real>& pitch)
      : pitch_(pitch),
        stride_(std::array{Index{1}, w.pressure.row_pitch, w.pressure.plane_pitch}[axis]),
        window_(&(half == Half::velocity ? w.pressure : w.velocity[axis])(0, 0, k) +
                first_sample * stride_),
        k_(k) {
    const Damping<Real>& damping =
        (half == Half::velocity ? w.gradient : w.divergence)[axis].damping;
    slots_ = damping.slots;
    all_memory_ = damping.memory.span();
    all_decays_ = damping.decay.data();
    all_gains_ = damping.gain.data();
  }

  /// All rows or planes of the bundle must lie in one layer, or outside the layers. Returns the
  /// part of `row` that is outside this axis' layers.
  RIDGEPOINT_INLINE Box start_row(Index j, const Box& row) {
    const Index index = axis == 1 ? j : k_;
    memory_ = nullptr;
    if (axis == 0 ? slots_.count == 0 : !slots_.contains(index)) return row;
    const Index slot = axis == 0 ? 0 : slots_.slot(index);
    memory_ = &all_memory_(0, axis == 1 ? slot : j, axis == 2 ? slot : k_);
    decay_ = all_decays_ + slot;
    gain_ = all_gains_ + slot;
    return axis == 0 ? row.clipped(0, slots_.low_end, slots_.high_begin) : Box{};
  }

  /// At the point that is `offset` items from the start of the plane.
  template <class Ratios>
  RIDGEPOINT_INLINE Bundle operator()(const Ratios& ratio, Index offset) const {
    return axis == 0 ? along_rows(ratio, offset) : across_rows(ratio, offset);
  }

  /// Applies the layers, if point `i` of the row is in one.
  [[nodiscard]] RIDGEPOINT_INLINE Bundle stretched(const Bundle& plain, Index i) const {
    return (axis == 0 ? slots_.contains(i) : memory_ != nullptr) ? absorbed(plain, i) : plain;
  }

  /// The samples that the call for `offset` is the first to read.
  [[nodiscard]] RIDGEPOINT_INLINE const Real* newest(Index offset) const {
    return window_ + offset + (axis == 0 ? -first_sample : 2 * radius - 1) * stride_;
  }

 private:
  template <class Ratios>
  [[nodiscard]] RIDGEPOINT_INLINE Bundle along_rows(const Ratios& ratio, Index offset) const {
    const Real* const first = anchored<radius>(window_ + offset - first_sample);
    return Bundle::of([&](int n) RIDGEPOINT_INLINE_LAMBDA {
      const Real* const centre = anchored<radius>(pitch_.row(first, n));
      return staggered_difference<radius>(ratio, [&](int m) RIDGEPOINT_INLINE_LAMBDA {
        return beside(centre, first_sample + radius - 1 + m);
      });
    });
  }

  /// Off its place, a pack as wide as a cache line always straddles two, and its load costs double.
  /// A long stencil shuffles its packs out of three aligned ones instead.
  RIDGEPOINT_INLINE static Pack beside(const Real* centre, int shift) {
    constexpr int lanes = Pack::lanes;
    if constexpr (radius <= 2) {
      return Pack::load(centre + shift);
    } else if constexpr (simd::native_bytes < simd::cache_line_bytes) {
      return Pack::load_shifted(centre, shift);
    } else {
      const Real* const low = shift < 0 ? centre - lanes : centre;
      return Pack::window(Pack::load(low), Pack::load(low + lanes), (shift + lanes) % lanes);
    }
  }

  template <class Ratios>
  [[nodiscard]] RIDGEPOINT_INLINE Bundle across_rows(const Ratios& ratio, Index offset) const {
    std::array<const Real*, (2 * radius + count + 2) / 4> every_fourth{};
#pragma GCC unroll 8
    for (std::size_t n = 0; n < every_fourth.size(); ++n) {
      every_fourth[n] =
          anchored<radius>(n == 0 ? window_ + offset : pitch_.row(every_fourth[n - 1], 4));
    }
    return staggered_difference<radius>(ratio, [&](int m) RIDGEPOINT_INLINE_LAMBDA {
      return Bundle::of([&](int n) RIDGEPOINT_INLINE_LAMBDA {
        const int row = n + radius - 1 + m;
        const Pack sample = Pack::load(pitch_.row(every_fourth[row / 4], row % 4));
        return count > 1 ? held(sample) : sample;  // or GCC loads it again for each use
      });
    });
  }

  /// Across x the damping differs from lane to lane; across y and z, from pack to pack.
  [[nodiscard]] RIDGEPOINT_INLINE Bundle absorbed(const Bundle& plain, Index i) const {
    const Index at = axis == 0 ? slots_.slot(i) : i;
    const Index pitch = axis == 2 ? all_memory_.plane_pitch : all_memory_.row_pitch;
    Real* const first = anchored<radius>(memory_ + at);
    return Bundle::of([&](int n) RIDGEPOINT_INLINE_LAMBDA {
      const auto profile = [&](const Real* values) RIDGEPOINT_INLINE_LAMBDA {
        return axis == 0 ? Pack::load(values + at) : Pack(values[n]);
      };
      Real* const place = first + n * pitch;
      simd::prefetch(place + (axis == 2 ? 1 : count) * all_memory_.row_pitch);
      Pack memory = Pack::load(place);
      const Pack result = absorb(plain.packs[n], memory, profile(decay_), profile(gain_));
      memory.store(place);
      return result;
    });
  }

  simd::Pitch<Real> pitch_;
  Index stride_;
  const Real* window_;  ///< the first sample of the stencil of the plane's first point
  Index k_;

  LayerSlots slots_;
  GridSpan<Real> all_memory_;
  const Real* all_decays_;
  const Real* all_gains_;
  // Of the present row; null outside the layers.
  Real* memory_ = nullptr;
  const Real* decay_ = nullptr;
  const Real* gain_ = nullptr;
};

}  // namespace ridgepoint::iwave

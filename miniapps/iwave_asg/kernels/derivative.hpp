// A half step's derivative along one axis, in SIMD, with the absorbing layers applied.
#pragma once

#include <array>

#include "miniapps/iwave_asg/kernels/differences.hpp"
#include "miniapps/iwave_asg/kernels/wavefield.hpp"

namespace ridgepoint::iwave {

/// Gives `count` packs at once, from successive rows or planes as `bundle_axis` says. If that is
/// the derivative's own axis, they share their loads, so that 2 R + count - 1 serve for all.
///
/// It is a local copy of what the loop needs. The compiler then knows that the loop's stores
/// cannot change it, and keeps it in registers.
template <int radius, Half half, int axis, int bundle_axis, int count, class Real>
class Derivative {
  using Pack = simd::Pack<Real>;
  using Bundle = simd::Bundle<Real, count>;

  /// Velocity lies ahead of the node with its index, and pressure behind the velocity.
  static constexpr int first_sample = (half == Half::velocity ? 1 : 0) - radius;
  static constexpr bool many_rows = has_many_rows(radius, count);

 public:
  /// For the plane `k`, or for the planes from there on.
  RIDGEPOINT_INLINE Derivative(const Wavefield<Real>& w, Index k, const simd::Pitch<Real>& rows,
                               const simd::Pitch<Real>& planes)
      : pitch_(axis == 2 ? planes : rows),
        bundle_pitch_(bundle_axis == 2 ? planes : rows),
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
    if constexpr (axis == bundle_axis)
      return across_rows<radius, count, many_rows>(ratio, pitch_, window_ + offset);
    const Real* const first =
        anchored<many_rows>(window_ + offset - (axis == 0 ? first_sample : 0));
    return Bundle::of([&](int n) RIDGEPOINT_INLINE_LAMBDA {
      const Real* const own = anchored<many_rows>(bundle_pitch_.row(first, n));
      return axis == 0 ? along_row<radius, many_rows>(ratio, own, first_sample + radius - 1)
                       : across_rows<radius, 1, many_rows>(ratio, pitch_, own).packs[0];
    });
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
  /// Across x the damping differs from lane to lane; along the bundle, from pack to pack.
  [[nodiscard]] RIDGEPOINT_INLINE Bundle absorbed(const Bundle& plain, Index i) const {
    const Index at = axis == 0 ? slots_.slot(i) : i;
    const Index pitch = bundle_axis == 2 ? all_memory_.plane_pitch : all_memory_.row_pitch;
    Real* const first = anchored<many_rows>(memory_ + at);
    return Bundle::of([&](int n) RIDGEPOINT_INLINE_LAMBDA {
      const auto profile = [&](const Real* values) RIDGEPOINT_INLINE_LAMBDA {
        return axis == 0 ? Pack::load(values + at) : Pack(values[axis == bundle_axis ? n : 0]);
      };
      Real* const place = first + n * pitch;
      simd::prefetch(place + (bundle_axis == 2 ? 1 : count) * all_memory_.row_pitch);
      Pack memory = Pack::load(place);
      const Pack result = absorb(plain.packs[n], memory, profile(decay_), profile(gain_));
      memory.store(place);
      return result;
    });
  }

  simd::Pitch<Real> pitch_;  ///< between the stencil's samples, along y or z
  simd::Pitch<Real> bundle_pitch_;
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

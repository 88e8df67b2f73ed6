// The piece that every SIMD variant is built from: one axis' part of a half step, for a few packs
// that lie in a line along that axis.
#pragma once

#include <algorithm>
#include <array>

#include "common/simd/pack.hpp"
#include "miniapps/iwave_asg/kernels/physics.hpp"
#include "miniapps/iwave_asg/kernels/wavefield.hpp"

namespace ridgepoint::iwave {

/// Set up for a row (j, k), and then called for each pack in it. It is a local copy of what the
/// loop needs: the compiler knows that the loop's stores cannot change it, and keeps it in
/// registers.
///
/// In y and z it updates `count` rows, from (j, k) on along the axis, which must all lie in the
/// same layer or outside the layers. They share their loads: 2 R + count - 1 serve for all.
template <int radius, Half half, int axis, int count, class Real>
class AxisUpdate {
  using Pack = simd::Pack<Real>;
  static constexpr bool is_velocity = half == Half::velocity;

 public:
  RIDGEPOINT_INLINE AxisUpdate(const Wavefield<Real>& w, Index j, Index k)
      : source_(&(is_velocity ? w.pressure : w.velocity[axis])(0, j, k)),
        target_(&(is_velocity ? w.velocity[axis] : w.pressure)(0, j, k)),
        material_(&(is_velocity ? w.buoyancy : w.bulk_modulus)(0, j, k)),
        stride_(axis == 1 ? w.pressure.row_pitch : w.pressure.plane_pitch) {
    const auto& [scale, damping] = is_velocity ? w.gradient[axis] : w.divergence[axis];
    scale_ = Pack(scale);
    for (int m = 1; m < radius; ++m) ratio_[m] = Pack(w.ratio[m]);

    slots_ = damping.slots;
    const Index index = axis == 1 ? j : k;
    if (axis == 0 ? slots_.count == 0 : !slots_.contains(index)) return;
    const Index slot = axis == 0 ? 0 : slots_.slot(index);
    memory_ = &damping.memory(0, axis == 1 ? slot : j, axis == 2 ? slot : k);
    memory_stride_ = axis == 1 ? damping.memory.row_pitch : damping.memory.plane_pitch;
    decay_ = &damping.decay(slot);
    gain_ = &damping.gain(slot);
  }

  RIDGEPOINT_INLINE void operator()(Index i) const {
    std::array<Pack, count> difference = differences(i);
    if (axis == 0 ? slots_.contains(i) : memory_ != nullptr) [[unlikely]]
      stretch(difference, i);
#pragma GCC unroll 8
    for (int n = 0; n < count; ++n) {
      const Index at = i + n * stride();
      const Pack old = Pack::load(target_ + at);
      const Pack material = Pack::load(material_ + at);
      if constexpr (is_velocity) {
        const Pack ahead = Pack::load(material_ + at + stride());
        next_velocity(old, material, ahead, scale_, difference[n]).store(target_ + at);
      } else {
        next_pressure(old, material, scale_, difference[n]).store(target_ + at);
      }
    }
  }

  /// Asks for the data that the call for pack `i` would be the first to touch.
  RIDGEPOINT_INLINE void prefetch(Index i) const {
#pragma GCC unroll 8
    for (int n = 0; n < count; ++n) {
      const Index at = i + n * stride();
      if (is_velocity || axis != 0) simd::prefetch(target_ + at);
      if (axis != 0) simd::prefetch(material_ + at + (is_velocity ? stride() : 0));
      if (!is_velocity || axis != 0) simd::prefetch(source_ + at + (radius + behind) * stride());
    }
  }

 private:
  /// Velocity lies ahead of the node with its index, and pressure behind the velocity.
  static constexpr int behind = is_velocity ? 0 : -1;

  [[nodiscard]] RIDGEPOINT_INLINE Index stride() const { return axis == 0 ? 1 : stride_; }

  [[nodiscard]] RIDGEPOINT_INLINE std::array<Pack, count> differences(Index i) const {
    std::array<Pack, 2 * radius + count - 1> window;
    const Real* from = source_ + i + (behind + 1 - radius) * stride();
#pragma GCC unroll 32
    for (Pack& pack : window) {
      if constexpr (axis != 0 && radius > 2) simd::keep_in_one_register(from);
      pack = Pack::load(from);
      from += stride();
    }
    std::array<Pack, count> result;
#pragma GCC unroll 8
    for (int n = 0; n < count; ++n) {
      result[n] = staggered_difference<radius>(
          ratio_, [&](int m) RIDGEPOINT_INLINE_LAMBDA { return window[n + radius - 1 + m]; });
    }
    return result;
  }

  RIDGEPOINT_INLINE void stretch(std::array<Pack, count>& difference, Index i) const {
#pragma GCC unroll 8
    for (int n = 0; n < count; ++n) {
      // Across x the damping differs from lane to lane; across y and z, from row to row.
      const Index slot = slots_.slot(i);
      Real* const place = axis == 0 ? memory_ + slot : memory_ + i + n * memory_stride_;
      const Pack decay = axis == 0 ? Pack::load(decay_ + slot) : Pack(decay_[n]);
      const Pack gain = axis == 0 ? Pack::load(gain_ + slot) : Pack(gain_[n]);
      Pack memory = Pack::load(place);
      difference[n] = absorb(difference[n], memory, decay, gain);
      memory.store(place);
    }
  }

  const Real* source_;  ///< what is differentiated
  Real* target_;
  const Real* material_;
  Index stride_;
  Pack scale_;
  std::array<Pack, radius> ratio_;

  LayerSlots slots_;
  Real* memory_ = nullptr;
  Index memory_stride_ = 0;
  const Real* decay_ = nullptr;
  const Real* gain_ = nullptr;
};

/// A row's last pack may hang over its end, which saves a remainder loop. Pressure does not change
/// there, because the bulk modulus is zero. Velocity does, and has to be cleared again.
template <class Real>
void clear_overhang(const Wavefield<Real>& w, const Box& block) {
  const Index overhang = round_up(block.hi[0], simd::native_lanes<Real>) - block.hi[0];
  if (overhang == 0) return;
  for (Index k = block.lo[2]; k < block.hi[2]; ++k) {
    for (Index j = block.lo[1]; j < block.hi[1]; ++j) {
      for (int axis = 0; axis < 3; ++axis)
        std::fill_n(&w.velocity[axis](block.hi[0], j, k), overhang, Real{});
    }
  }
}

}  // namespace ridgepoint::iwave

// The loop that every SIMD variant is built from: a half step's terms along some of the axes, on a
// strip of rows.
#pragma once

#include <algorithm>
#include <array>

#include "miniapps/iwave_asg/kernels/derivative.hpp"
#include "miniapps/iwave_asg/kernels/next_block.hpp"

namespace ridgepoint::iwave {

enum class Axes { z, yx, zyx };
enum class Prefetch { no, yes };

/// Works on `count` planes at once if z is among its axes, and otherwise on `count` rows.
template <int radius, Half half, Axes axes, int count, Prefetch prefetching, class Real>
class Pass {
  using Bundle = simd::Bundle<Real, count>;
  static constexpr bool is_velocity = half == Half::velocity;
  static constexpr int bundle_axis = axes == Axes::yx ? 1 : 2;
  static constexpr bool many_rows = has_many_rows(radius, count);
  static constexpr Index rows_a_turn = bundle_axis == 2 ? 1 : count;
  static constexpr Index lanes = simd::native_lanes<Real>;
  static constexpr Index line = simd::cache_line_bytes / sizeof(Real);

 public:
  /// The strip's first plane is the one to start from.
  [[gnu::noinline]] static void run(const Wavefield<Real>& w, const Box& strip,
                                    const NextBlock<Real>& next = {}) {
    Pass pass(w, strip.lo[2], next);
    const Box box = strip;
    for (Index j = box.lo[1]; j < box.hi[1]; j += rows_a_turn)
      pass.update_row(j, box.lo[0], box.hi[0]);
  }

 private:
  RIDGEPOINT_INLINE Pass(const Wavefield<Real>& w, Index k, const NextBlock<Real>& next)
      : row_pitch_(w.pressure.row_pitch),
        rows_(row_pitch_),
        planes_(w.pressure.plane_pitch),
        dz_(w, k, rows_, planes_),
        dy_(w, k, rows_, planes_),
        dx_(w, k, rows_, planes_),
        ratio_(w.ratio),
        pressure_(&w.pressure(0, 0, k)),
        material_(&(is_velocity ? w.buoyancy : w.bulk_modulus)(0, 0, k)),
        next_(next) {
    for (int n = 0; n < next_.count; ++n) next_.arrays[n] += k * w.pressure.plane_pitch;
    for (int axis = 0; axis < 3; ++axis) {
      velocity_[axis] = &w.velocity[axis](0, 0, k);
      scale_[axis] = (is_velocity ? w.gradient : w.divergence)[axis].scale;
    }
  }

  /// The part of the row that is outside all layers has a loop of its own, with no tests in it.
  RIDGEPOINT_INLINE void update_row(Index j, Index begin, Index end) {
    Box clear{{begin, 0, 0}, {end, 1, 1}};
    if constexpr (axes != Axes::yx) clear = dz_.start_row(j, clear);
    if constexpr (axes != Axes::z) clear = dx_.start_row(j, dy_.start_row(j, clear));
    const Index clear_begin = clear.empty() ? end : clear.lo[0];
    for (Index i = begin; i < end; i += lanes) {
      if (i == clear_begin) {
        for (; i < clear.hi[0]; i += lanes) update<false>(i, j * row_pitch_ + i);
        if (i >= end) break;
      }
      update<true>(i, j * row_pitch_ + i);
    }
    if (prefetching == Prefetch::yes) prefetch_next_block((j + 1) * row_pitch_ - line);  // the halo
  }

  template <bool layers>
  RIDGEPOINT_INLINE void update(Index i, Index offset) const {
    const auto difference = [&](const auto& derivative) RIDGEPOINT_INLINE_LAMBDA {
      const Bundle plain = derivative(ratio_, offset);
      return layers ? derivative.stretched(plain, i) : plain;
    };
    if constexpr (is_velocity) {
      if constexpr (axes != Axes::yx) update_velocity<2>(difference(dz_), offset);
      if constexpr (axes != Axes::z) update_velocity<1>(difference(dy_), offset);
      if constexpr (axes != Axes::z) update_velocity<0>(difference(dx_), offset);
    } else {
      Real* const p = anchored<many_rows>(pressure_ + offset);
      Bundle sum = load(p);
      if constexpr (axes != Axes::yx) sum = add_to_pressure<2>(sum, difference(dz_), offset);
      if constexpr (axes != Axes::z) sum = add_to_pressure<1>(sum, difference(dy_), offset);
      if constexpr (axes != Axes::z) sum = add_to_pressure<0>(sum, difference(dx_), offset);
      bundled().store(sum, p);
    }
    if (prefetching == Prefetch::yes && (lanes == line || i % line == 0)) {
      prefetch_after(offset);
      prefetch_next_block(offset);
    }
  }

  [[nodiscard]] RIDGEPOINT_INLINE const simd::Pitch<Real>& bundled() const {
    return bundle_axis == 2 ? planes_ : rows_;
  }

  [[nodiscard]] RIDGEPOINT_INLINE Bundle load(const Real* from) const {
    return bundled().template load<count>(from);
  }

  template <int axis>
  RIDGEPOINT_INLINE void update_velocity(const Bundle& difference, Index offset) const {
    const Real* const b = anchored<many_rows>(material_ + offset);
    Real* const v = anchored<many_rows>(velocity_[axis] + offset);
    const Bundle ahead = axis == bundle_axis ? bundled().template load<count>(b, 1)
                                             : load(axis == 0 ? b + 1 : rows_.row(b, 1));
    bundled().store(next_velocity(load(v), load(b), ahead, Bundle(scale_[axis]), difference), v);
  }

  template <int axis>
  [[nodiscard]] RIDGEPOINT_INLINE Bundle add_to_pressure(const Bundle& pressure,
                                                         const Bundle& difference,
                                                         Index offset) const {
    return next_pressure(pressure, load(anchored<many_rows>(material_ + offset)),
                         Bundle(scale_[axis]), difference);
  }

  /// Asks for lines that the pass has not touched yet. With z among its axes it has so many streams
  /// that a whole row of each would push its own data out of L1, so it looks only a few lines
  /// ahead.
  RIDGEPOINT_INLINE void prefetch_after(Index offset) const {
    const Index next = offset + (bundle_axis == 2 ? 5 * line : count * row_pitch_);
    const auto ask = [&](const Real* first)
                         RIDGEPOINT_INLINE_LAMBDA { bundled().template prefetch<count>(first); };
    ask(bundle_axis == 2 ? dz_.newest(next) : dy_.newest(next));
    ask((is_velocity ? velocity_[bundle_axis] : pressure_) + next);
    ask(bundled().row(material_ + next, is_velocity ? 1 : 0));
    if constexpr (axes != Axes::z) ask(velocity_[0] + next);
    if constexpr (axes == Axes::zyx) ask(is_velocity ? velocity_[1] + next : dy_.newest(next));
  }

  RIDGEPOINT_INLINE void prefetch_next_block(Index offset) const {
#pragma GCC unroll 3
    for (int n = 0; n < NextBlock<Real>::most; ++n) {
      if (n >= next_.count) return;
      bundled().template prefetch_far<count>(next_.arrays[n] + offset);
    }
  }

  Index row_pitch_;
  simd::Pitch<Real> rows_;
  simd::Pitch<Real> planes_;
  Derivative<radius, half, 2, bundle_axis, count, Real> dz_;
  Derivative<radius, half, 1, bundle_axis, count, Real> dy_;
  Derivative<radius, half, 0, bundle_axis, count, Real> dx_;
  Kokkos::Array<Real, largest_radius> ratio_;
  std::array<Real, 3> scale_{};
  Real* pressure_;
  std::array<Real*, 3> velocity_{};
  const Real* material_;
  NextBlock<Real> next_;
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

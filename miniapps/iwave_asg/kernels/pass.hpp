// The loop that every SIMD variant is built from: a half step's terms along some of the axes, on a
// strip of rows.
#pragma once

#include <algorithm>
#include <array>

#include "miniapps/iwave_asg/kernels/derivative.hpp"

namespace ridgepoint::iwave {

enum class Axes { z, yx, zyx };
enum class Prefetch { no, yes };

/// Works on `count` planes at once if the axis is z, and otherwise on `count` rows.
template <int radius, Half half, Axes axes, int count, Prefetch prefetching, class Real>
class Pass {
  using Bundle = simd::Bundle<Real, count>;
  static constexpr bool is_velocity = half == Half::velocity;
  static constexpr Index rows_a_turn = axes == Axes::z ? 1 : count;
  static constexpr Index lanes = simd::native_lanes<Real>;
  static constexpr Index line = simd::cache_line_bytes / sizeof(Real);

 public:
  /// The strip's first plane is the one to start from.
  [[gnu::noinline]] static void run(const Wavefield<Real>& w, const Box& strip) {
    Pass pass(w, strip.lo[2]);
    const Box box = strip;
    for (Index j = box.lo[1]; j < box.hi[1]; j += rows_a_turn)
      pass.update_row(j, box.lo[0], box.hi[0]);
  }

 private:
  RIDGEPOINT_INLINE Pass(const Wavefield<Real>& w, Index k)
      : row_pitch_(w.pressure.row_pitch),
        rows_(row_pitch_),
        planes_(w.pressure.plane_pitch),
        dz_(w, k, planes_),
        dy_(w, k, rows_),
        dx_(w, k, rows_),
        ratio_(w.ratio),
        pressure_(&w.pressure(0, 0, k)),
        material_(&(is_velocity ? w.buoyancy : w.bulk_modulus)(0, 0, k)) {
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
      Real* const p = anchored<radius>(pressure_ + offset);
      Bundle sum = load(p);
      if constexpr (axes != Axes::yx) sum = add_to_pressure<2>(sum, difference(dz_), offset);
      if constexpr (axes != Axes::z) sum = add_to_pressure<1>(sum, difference(dy_), offset);
      if constexpr (axes != Axes::z) sum = add_to_pressure<0>(sum, difference(dx_), offset);
      bundled().store(sum, p);
    }
    if (prefetching == Prefetch::yes && i % line == 0) prefetch_after(offset);
  }

  [[nodiscard]] RIDGEPOINT_INLINE const simd::Pitch<Real>& bundled() const {
    return axes == Axes::z ? planes_ : rows_;
  }

  [[nodiscard]] RIDGEPOINT_INLINE Bundle load(const Real* from) const {
    return bundled().template load<count>(from);
  }

  template <int axis>
  RIDGEPOINT_INLINE void update_velocity(const Bundle& difference, Index offset) const {
    const Real* const b = anchored<radius>(material_ + offset);
    Real* const v = anchored<radius>(velocity_[axis] + offset);
    const Bundle ahead =
        axis == 0 ? load(b + 1) : (axis == 1 ? rows_ : planes_).template load<count>(b, 1);
    bundled().store(next_velocity(load(v), load(b), ahead, Bundle(scale_[axis]), difference), v);
  }

  template <int axis>
  [[nodiscard]] RIDGEPOINT_INLINE Bundle add_to_pressure(const Bundle& pressure,
                                                         const Bundle& difference,
                                                         Index offset) const {
    return next_pressure(pressure, load(anchored<radius>(material_ + offset)), Bundle(scale_[axis]),
                         difference);
  }

  /// Asks for lines that the pass has not touched yet. The z pass has so many streams that a whole
  /// row of each would push its own data out of L1, so it looks only a few lines ahead.
  RIDGEPOINT_INLINE void prefetch_after(Index offset) const {
    constexpr int axis = axes == Axes::z ? 2 : 1;
    const Index next = offset + (axes == Axes::z ? 5 * line : count * row_pitch_);
    const auto ask = [&](const Real* first)
                         RIDGEPOINT_INLINE_LAMBDA { bundled().template prefetch<count>(first); };
    ask(axes == Axes::z ? dz_.newest(next) : dy_.newest(next));
    ask((is_velocity ? velocity_[axis] : pressure_) + next);
    ask(bundled().row(material_ + next, is_velocity ? 1 : 0));
    if constexpr (axes != Axes::z) ask(velocity_[0] + next);
  }

  Index row_pitch_;
  simd::Pitch<Real> rows_;
  simd::Pitch<Real> planes_;
  Derivative<radius, half, 2, count, Real> dz_;
  Derivative<radius, half, 1, count, Real> dy_;
  Derivative<radius, half, 0, count, Real> dx_;
  Kokkos::Array<Real, largest_radius> ratio_;
  std::array<Real, 3> scale_{};
  Real* pressure_;
  std::array<Real*, 3> velocity_{};
  const Real* material_;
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

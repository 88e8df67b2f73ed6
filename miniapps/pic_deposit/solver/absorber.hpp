// What happens to particles at open faces.
//
// A particle that was simply deleted there would leave its charge behind in div E. So one that
// leaves the box *departs* instead: it no longer counts or feels a force, but coasts on and goes on
// depositing its current. Once its shape is clear of the box, its charge fades at the layer's own
// rate sigma, as the layer's stretch asks of a source. It is erased before it reaches the wall.
// Layers::stretch_flows() sees to the part of its current that runs along a layer.
#pragma once

#include "miniapps/pic_deposit/kernels/kinetic.hpp"
#include "miniapps/pic_deposit/kernels/shape.hpp"
#include "miniapps/pic_deposit/solver/layers.hpp"

namespace ridgepoint::pic {

// In place of a species' number.
inline constexpr std::uint16_t departed = 65535;
inline constexpr std::uint16_t erased = 65534;

/// The particles that have departed and those that have been erased, and the sum of
/// kinetic_term() over the former.
using Losses = std::array<double, 3>;

class Absorber {
 public:
  /// With `clear_front`, all that lies beyond the front face is erased.
  Absorber(const Config& config, const Ring& ring, bool clear_front = false)
      : ring_(ring), shift_(home_shift(config.order)), clear_front_(clear_front) {
    for (int axis = 0; axis < 3; ++axis) {
      reach_[axis] = static_cast<double>(config.reach(axis));
      for (Index depth = 0; depth < margin_cells; ++depth)
        fading_[axis][depth] = 1 / (1 + layer_damping(config, axis, static_cast<double>(depth)));
    }
  }

  /// Whether particles with this stored home may lie outside the box along an axis.
  [[nodiscard]] KOKKOS_FUNCTION bool concerns(int axis, Index home) const {
    const Index place = ring_.place(axis, home);
    return ring_.margin[axis] > 0 && (place - shift_ < 0 || place >= ring_.cells[axis]);
  }

  /// Sets `species` to `erased` for a particle that is to be taken out.
  template <class T>
  KOKKOS_FUNCTION void treat(Particle<T>& particle, std::uint16_t& species, const Index3& home,
                             Losses& losses) const {
    bool is_outside = false;
    bool is_spent = false;
    for (int axis = 0; axis < 3; ++axis) {
      if (ring_.margin[axis] == 0) continue;
      const double x = ring_.place(axis, home[axis]) + (particle.offset[axis] - shift_);
      const double ahead = x - static_cast<double>(ring_.cells[axis]);
      const double depth = std::max(-x, ahead);
      if (axis == 0 && ring_.is_moving) {  // the front is about to catch up with what is ahead
        is_outside |= x < 0;
        is_spent |= -x > reach_[0] + 1;
        continue;
      }
      is_outside |= depth > 0;
      is_spent |= depth > margin_cells - 2 || (axis == 0 && clear_front_ && ahead > 0);
      if (depth > reach_[axis] && !is_spent)
        particle.charge *= T(fading_[axis][static_cast<int>(depth)]);
    }
    if (is_outside && species != departed) {
      losses[0] += 1;
      losses[2] += kinetic_term<T>(particle.momentum, particle.charge, particle.response);
      particle.response = 0;
      species = departed;
    }
    if (is_spent) losses[1] += 1, species = erased;
  }

 private:
  Ring ring_;
  double shift_;
  bool clear_front_;
  Point reach_{};
  Vector<std::array<double, margin_cells>> fading_{};  ///< in a step, by depth
};

}  // namespace ridgepoint::pic

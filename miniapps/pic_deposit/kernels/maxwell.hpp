// Maxwell's equations on Yee's grid, for E and c B:
//   dE/dt = c curl cB - J / eps0      dcB/dt = -c curl E
//
// The solver `ndfx` (no dispersion for x) widens the curl of E along x. With s = sin(k_x dx / 2)
// and the Courant numbers n_x, n_y and n_z, its waves obey
//
//   sin^2(omega dt / 2) = n_x^2 s^2 (1 + (1 - n_x^2) s^2 / 3) + (1 - s^2) (n_y^2 s_y^2 + n_z^2
//   s_z^2).
//
// The factor 1 - s^2 comes from smoothing the differences across x. It makes n_x = 1 stable, at
// which a wave along x is exact. At a shorter step, the other factor cancels the leading error.
// The curl of B is Yee's, so Esirkepov's deposit still keeps Gauss's law.
#pragma once

#include "common/instrument/region.hpp"
#include "miniapps/pic_deposit/kernels/data.hpp"

namespace ridgepoint::pic {

/// In an absorbing layer, a term of the curl gets a memory psi added to it, and in each step
/// psi = decay psi + gain term.
template <class T>
struct Damping {
  T decay = 0;
  T gain = 0;
};

/// One plane of nodes across an axis.
template <class T>
struct LayerPlane {
  int slot = -1;  ///< its number among the planes that have memories, if it is one of them
  Damping<T> electric;
  Damping<T> magnetic;  ///< half a cell further on
  T sigma = 0;          ///< times dt
  T static_share = 1;   ///< 1 / s for omega = 0
};

/// The layers across one axis, on the device. Without `planes` there are none.
template <class T>
struct LayerAxis {
  const LayerPlane<T>* planes = nullptr;  ///< from the first that is no guard
  // Two numbers for each node, from that with no guard's coordinate and slot 0.
  T* electric = nullptr;
  T* magnetic = nullptr;
  Index3 pitch{};  ///< in numbers; on the axis itself, from slot to slot
};

template <class T>
struct MaxwellStep {
  Grid<T> fields;
  Grid<T> sources;
  Point courant{};   ///< c dt in cells
  Point crossing{};  ///< turns flows into V/m
  bool ndfx = false;
  Vector<LayerAxis<T>> layers;
  Box plain;  ///< no node in it lies in a layer
  /// Sets the layers' memories and leaves the fields as they are.
  bool only_memories = false;

  // The planes below `live` are conducting walls. All of E is held on the planes from `held[0]` to
  // `held[1]` along x.
  Box live;
  std::array<std::array<Index, 2>, 2> held{};
};

/// The factor (1 - n_x^2) / 3 of the formula above.
constexpr double ndfx_widening(double courant) { return (1 - courant * courant) / 3; }

/// Half a step of B in `nodes` and one node below them, and a whole step of E. The other half step
/// of B follows at once in the `inner` nodes, which must not be any rank's guards.
template <class T>
void advance_fields(const MaxwellStep<T>& step, const Box& nodes, const Box& inner);

/// That other half step for the rest of some `nodes`, once their guards have the new E. It also
/// advances the memories of B.
template <class T>
void finish_magnetic(const MaxwellStep<T>& step, const Box& nodes, const Box& inner);

/// For one node and a whole step: one sweep that reads and writes it, and reads its sources. The
/// layers are left out.
constexpr Work maxwell_work(bool ndfx, double number_bytes) {
  return {.flops = 2 * (ndfx ? 38.0 : 18.0) + 24,
          .bytes = (2 * field_width + source_width) * number_bytes};
}

}  // namespace ridgepoint::pic

// Ghost zones let a rank take a whole step with no word from its neighbours.
//
// The pressure next to a face needs the velocity across that face up to R points beyond it. The
// rank keeps a copy of those *ghost* velocities and advances them itself, as their owner does. All
// that it has to be sent is then the pressure, 2 R - 1 points deep. With R = 3, at a low face:
//
//     pressure    o   o   o   o   o | p   p   p        o: from the message
//     velocity              g   g   g   v   v   v      g: ghosts
#pragma once

#include "common/parallel/grid_span.hpp"
#include "common/simd/width.hpp"

namespace ridgepoint::iwave {

constexpr Index ghost_zone_depth(Index radius) { return 2 * radius - 1; }

/// The halo that arrays need in x if the grid is cut across it. The gap between two rows holds the
/// pressure from both sides, and the ghosts are updated in whole vectors.
constexpr Index ghost_halo_in_x(Index radius, Index lanes) {
  return std::max(ghost_zone_depth(radius), divide_up(round_up(radius, lanes) + radius, 2));
}

/// A part of one face's ghost zone. It lies clear of the layers of its own axis.
template <class Real>
struct GhostZone {
  int axis;
  Box box;                        ///< ghost_zone_depth() deep, and otherwise whole rows
  GridSpan<const Real> pressure;  ///< the message, from the corner of the box on
  bool after_block;  ///< the kernel is called before and after the velocity beside it is updated
};

template <class Real>
struct Wavefield;

// Both run on the calling thread, and are defined for float and double.

/// Advances the ghosts, and fills the pressure's halo.
template <class Real>
void update_ghosts(const Wavefield<Real>& w, const GhostZone<Real>& zone);

/// Copies the pressure of a part of a neighbour's ghost zone. Across y and z, the rows of the
/// message are whole vectors, and aligned.
template <class Real>
void pack_edge(const Wavefield<Real>& w, int axis, const Box& edge, const GridSpan<Real>& message);

template <class Real>
struct GhostKernels {
  decltype(&update_ghosts<Real>) update = nullptr;
  decltype(&pack_edge<Real>) pack = nullptr;
};

}  // namespace ridgepoint::iwave

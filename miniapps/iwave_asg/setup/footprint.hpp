// What a subdomain costs in memory. No MPI.
#pragma once

#include "common/parallel/decomposition.hpp"
#include "common/parallel/layout.hpp"
#include "miniapps/iwave_asg/config/config.hpp"

namespace ridgepoint::iwave {

/// Of each of a wavefield's six arrays.
Layout array_layout(const Config& config, const Decomposition& decomposition, int rank);

/// Bytes of one rank.
struct Footprint {
  double fields = 0;   ///< the wavefield and the material, on the points that it owns
  double halos = 0;    ///< the halos and padding of those arrays, and the message buffers
  double layers = 0;   ///< the memory variables of the absorbing layers
  double scratch = 0;  ///< the most that reading the model or writing a snapshot adds to those

  /// With --verify there are two wavefields.
  [[nodiscard]] double total(int wavefields) const {
    return wavefields * (fields + halos + layers) + scratch;
  }
};

Footprint footprint(const Config& config, const Decomposition& decomposition, int rank);

}  // namespace ridgepoint::iwave

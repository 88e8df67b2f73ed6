// How the padded grid is shared among ranks, and what that costs in memory. No MPI.
#pragma once

#include "common/parallel/decomposition.hpp"
#include "miniapps/iwave_asg/config/config.hpp"

namespace ridgepoint::iwave {

/// The deck's decomposition if it is for this many ranks, and otherwise the best one. Refuses
/// subdomains that are thinner than the halo.
Decomposition partition(const Config& config, int ranks);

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

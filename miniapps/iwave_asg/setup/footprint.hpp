// What a subdomain costs in memory. No MPI.
#pragma once

#include "common/parallel/layout.hpp"
#include "miniapps/iwave_asg/setup/problem.hpp"

namespace ridgepoint::iwave {

/// The arrays over the whole grid. Until the model is loaded, a sea floor is not counted, and the
/// mechanisms of attenuation are guessed.
int material_arrays(const Problem& problem);
int changing_arrays(const Problem& problem);

/// Of each of those.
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

Footprint footprint(const Problem& problem, int rank);

}  // namespace ridgepoint::iwave

// The torus is cut at planes into domains, and a domain's ranks share its particles. A particle
// moves only between ranks that have the same place in their domains, so a rank has no more
// partners than there are planes.
#pragma once

#include <vector>

#include "common/parallel/comm.hpp"
#include "miniapps/xgc_push/kernels/particle.hpp"

namespace ridgepoint::xgc {

struct Domains {
  /// Collective.
  Domains(const Comm& comm, int count, int planes);

  /// Sends each particle to its domain, in rounds of a bounded size. Collective.
  void exchange(std::vector<Particle>& particles) const;

  Comm within;  ///< the ranks of this domain
  Comm round;   ///< one rank of each domain, in their order
  int first_plane, own_planes;
  std::vector<int> owners;  ///< of the wedge after each plane
};

}  // namespace ridgepoint::xgc

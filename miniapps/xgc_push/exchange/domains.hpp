// The torus is cut at planes into domains, and a domain's ranks share its particles. A particle
// moves only between ranks that have the same place in their domains, so a rank has no more
// partners than there are planes.
#pragma once

#include "common/parallel/migration.hpp"
#include "miniapps/xgc_push/exchange/particles.hpp"

namespace ridgepoint::xgc {

struct Domains {
  static constexpr Index slots_a_round = is_gpu_build ? 1 << 21 : 1 << 15;  ///< of exchange()

  /// Collective.
  Domains(const Comm& comm, int count, int planes);

  /// Sends each particle to its domain, in rounds of a bounded size. Collective.
  void exchange(Particles& particles);

  Comm within;  ///< the ranks of this domain
  Comm round;   ///< one rank of each domain, in their order
  int first_plane, own_planes;
  DeviceView<int> destinations;  ///< for the wedge after each plane
  Migration<Particles> migration;
};

}  // namespace ridgepoint::xgc

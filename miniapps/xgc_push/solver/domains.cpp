#include "miniapps/xgc_push/solver/domains.hpp"

#include "common/base/box.hpp"
#include "common/parallel/mail.hpp"

namespace ridgepoint::xgc {
namespace {

constexpr Index particles_a_round = Index{1} << 14U;

}  // namespace

Domains::Domains(const Comm& comm, int count, int planes)
    : within(comm.split(comm.rank() / (comm.size() / count))),
      round(comm.split(within.rank())),
      first_plane(static_cast<int>(part_begin(planes, count, round.rank()))),
      own_planes(static_cast<int>(part_begin(planes, count, round.rank() + 1)) - first_plane) {
  for (int domain = 0; domain < count; ++domain)
    owners.resize(part_begin(planes, count, domain + 1), domain);
}

/// After its sub-cycles, nearly every electron is in another domain.
void Domains::exchange(std::vector<Particle>& particles) const {
  if (round.size() == 1) return;
  const Region region("exchange");
  std::size_t settled = 0;
  for (bool more = true; more;) {
    Mail<Particle> leaving;
    for (Index taken = 0; settled < particles.size() && taken < particles_a_round;) {
      const int owner = owners[static_cast<int>(particles[settled].state.turn)];
      if (owner == round.rank()) {
        ++settled;
        continue;
      }
      leaving[owner].push_back(particles[settled]);
      particles[settled] = particles.back();
      particles.pop_back();
      ++taken;
    }
    more = round.any(settled < particles.size());
    for (const auto& [from, arrivals] : deliver(round, leaving))
      particles.insert(particles.end(), arrivals.begin(), arrivals.end());
  }
}

}  // namespace ridgepoint::xgc

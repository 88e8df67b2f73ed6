#include "miniapps/xgc_push/exchange/domains.hpp"

namespace ridgepoint::xgc {
namespace {

/// All domains but this rank's own.
std::vector<int> other_domains(const Comm& round) {
  std::vector<int> ranks;
  for (int rank = 0; rank < round.size(); ++rank) {
    if (rank != round.rank()) ranks.push_back(rank);
  }
  return ranks;
}

struct ByPlane {
  DeviceView<int> destinations;

  KOKKOS_FUNCTION int operator()(const Particles& particles, Index slot) const {
    return destinations(static_cast<int>(particles.slots(slot).state.turn));
  }
};

}  // namespace

Domains::Domains(const Comm& comm, int count, int planes)
    : within(comm.split(comm.rank() / (comm.size() / count))),
      round(comm.split(within.rank())),
      first_plane(static_cast<int>(part_begin(planes, count, round.rank()))),
      own_planes(static_cast<int>(part_begin(planes, count, round.rank() + 1)) - first_plane),
      migration(round, other_domains(round)) {
  std::vector<int> places;
  for (int domain = 0, others = 0; domain < count; ++domain)
    places.resize(part_begin(planes, count, domain + 1), domain == round.rank() ? stays : others++);
  destinations = copy_to_device("destinations", places);
}

/// After its sub-cycles, nearly every electron is in another domain. The rounds go through the
/// slots from the last to the first, so that the gaps are filled by particles that have been dealt
/// with.
void Domains::exchange(Particles& particles) {
  if (round.size() == 1) return;
  const Region region("exchange", Region::Kind::communication);
  Index end = particles.count;
  for (Index rounds = round.max(divide_up(end, slots_a_round)); rounds > 0; --rounds) {
    const Index first = std::max<Index>(end - slots_a_round, 0);
    migration.send(particles, first, end, ByPlane{destinations});
    end = first;
  }
}

}  // namespace ridgepoint::xgc

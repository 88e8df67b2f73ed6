#include "common/app/nodes.hpp"

#include <unistd.h>

#include <array>
#include <cmath>

#include "common/parallel/tags.hpp"

namespace ridgepoint {
namespace {

/// Half of the quickest round trip to the next rank, round the ring. Every second link is timed at
/// once.
double latency_to_next(const Comm& ring) {
  constexpr int trips = 5;
  const int next = (ring.rank() + 1) % ring.size();
  const int previous = (ring.rank() + ring.size() - 1) % ring.size();
  const auto turn_of = [&](int rank) { return rank == ring.size() - 1 ? 2 : rank % 2; };
  double quickest = INFINITY;
  for (int turn = 0; turn < 3; ++turn) {
    for (int trip = 0; trip < trips && turn_of(ring.rank()) == turn; ++trip) {
      const double start = MPI_Wtime();
      MPI_Send(nullptr, 0, MPI_BYTE, next, tags::ping, ring.handle());
      MPI_Recv(nullptr, 0, MPI_BYTE, next, tags::ping, ring.handle(), MPI_STATUS_IGNORE);
      quickest = std::min(quickest, MPI_Wtime() - start);
    }
    for (int trip = 0; trip < trips && turn_of(previous) == turn; ++trip) {
      MPI_Recv(nullptr, 0, MPI_BYTE, previous, tags::ping, ring.handle(), MPI_STATUS_IGNORE);
      MPI_Send(nullptr, 0, MPI_BYTE, previous, tags::ping, ring.handle());
    }
  }
  return quickest / 2;
}

}  // namespace

std::vector<NodeProfile> gather_nodes(const Comm& comm, double working, double waiting) {
  const Comm node = comm.node();
  const double slowest = node.max(working);
  const double waited = node.sum(waiting) / node.size();
  const Comm leaders = comm.split(node.is_root() ? 0 : 1);
  if (!node.is_root()) return {};

  const std::size_t groups = std::min(leaders.size(), most_node_groups);
  const std::size_t own = leaders.rank() * groups / leaders.size();
  std::vector<double> figures(3 * groups);
  figures[3 * own] = slowest;
  figures[3 * own + 1] = waited;
  figures[3 * own + 2] = leaders.size() > 1 ? latency_to_next(leaders) : 0;
  leaders.reduce_in_place(std::span(figures), MPI_MAX);

  std::vector<std::array<char, 64>> names(groups);
  if (figures[3 * own] == slowest) gethostname(names[own].data(), names[own].size() - 1);
  MPI_Allreduce(MPI_IN_PLACE, names.data(), static_cast<int>(groups * sizeof(names[0])),
                MPI_UNSIGNED_CHAR, MPI_MAX, leaders.handle());
  std::vector<NodeProfile> nodes(groups);
  for (std::size_t n = 0; n < groups; ++n)
    nodes[n] = {names[n].data(), figures[3 * n], figures[3 * n + 1], figures[3 * n + 2]};
  return nodes;
}

}  // namespace ridgepoint

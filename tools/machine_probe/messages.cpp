#include "tools/machine_probe/messages.hpp"

#include "common/model/sampling.hpp"

namespace ridgepoint::probe {
namespace {

double one_way_seconds(const Comm& comm, int bytes, double budget) {
  const int last = comm.size() - 1;
  const int partner = last - comm.rank();
  const bool plays = comm.is_root() || comm.rank() == last;
  std::vector<char> ball(bytes);
  const auto rally = [&](int /*thread*/, Index repeats) {
    for (Index hit = 0; hit < 2 * repeats; ++hit) {
      if ((hit % 2 == 0) == comm.is_root()) {
        MPI_Send(ball.data(), bytes, MPI_BYTE, partner, 0, comm.handle());
      } else {
        MPI_Recv(ball.data(), bytes, MPI_BYTE, partner, 0, comm.handle(), MPI_STATUS_IGNORE);
      }
    }
  };
  if (plays) rally(0, 4);  // which opens the connection, and widens its window
  return model::least_seconds(comm, plays ? 1 : 0, budget, rally) / 2;
}

}  // namespace

MessageRates measure_messages(const Comm& comm, double seconds) {
  constexpr int large = 4 << 20;
  return {one_way_seconds(comm, 8, seconds / 2), large / one_way_seconds(comm, large, seconds / 2)};
}

}  // namespace ridgepoint::probe

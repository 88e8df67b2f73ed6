#include "common/parallel/requests.hpp"

#include <algorithm>

namespace ridgepoint {

void Requests::receive(std::span<std::byte> data, int from, int tag) {
  for (std::size_t done = 0; done < data.size(); done += longest_message) {
    const auto count = static_cast<int>(std::min(longest_message, data.size() - done));
    MPI_Irecv(&data[done], count, MPI_BYTE, from, tag, comm_.handle(), &requests_.emplace_back());
  }
}

void Requests::send(std::span<const std::byte> data, int to, int tag, const Region& region) {
  for (std::size_t done = 0; done < data.size(); done += longest_message) {
    const auto count = static_cast<int>(std::min(longest_message, data.size() - done));
    MPI_Isend(&data[done], count, MPI_BYTE, to, tag, comm_.handle(), &requests_.emplace_back());
    region.declare_message(count);
  }
}

void Requests::progress() {
  if (requests_.empty()) return;
  int complete = 0;
  MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &complete, MPI_STATUSES_IGNORE);
  if (complete != 0) requests_.clear();
}

void Requests::wait() {
  const Region region("wait", Region::Kind::waiting);
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  requests_.clear();
}

}  // namespace ridgepoint

#include "common/parallel/requests.hpp"

#include <algorithm>

#include "common/instrument/timeline.hpp"
#include "common/parallel/runtime.hpp"

namespace ridgepoint {

MPI_Request* Requests::new_request() {
  if (requests_.empty()) first_call_ = Timeline::Clock::now();
  return &requests_.emplace_back();
}

void Requests::complete() {
  if (!requests_.empty()) timeline().add(Timeline::messages, first_call_, Timeline::Clock::now());
  requests_.clear();
}

void Requests::receive(std::span<std::byte> data, int from, int tag) {
  for (std::size_t done = 0; done < data.size(); done += longest_message) {
    const auto count = static_cast<int>(std::min(longest_message, data.size() - done));
    MPI_Irecv(&data[done], count, MPI_BYTE, from, tag, comm_.handle(), new_request());
  }
}

void Requests::send(std::span<const std::byte> data, int to, int tag, const Region& region,
                    std::size_t undeclared_bytes) {
  for (std::size_t done = 0; done < data.size(); done += longest_message) {
    const auto count = static_cast<int>(std::min(longest_message, data.size() - done));
    MPI_Isend(&data[done], count, MPI_BYTE, to, tag, comm_.handle(), new_request());
    region.declare_message(static_cast<double>(count - (done == 0 ? undeclared_bytes : 0)));
  }
}

void Requests::progress() {
  if (requests_.empty() || !job_spans_nodes()) return;
  // A call may poll every connection, or give the core away.
  using namespace std::chrono_literals;
  if (Timeline::Clock::now() < last_poll_ + 100us) return;
  last_poll_ = Timeline::Clock::now();
  int done = 0;
  MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &done, MPI_STATUSES_IGNORE);
  if (done != 0) complete();
}

void Requests::wait() {
  const Region region("wait", Region::Kind::waiting);
  if (requests_.empty()) return;
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  complete();
}

}  // namespace ridgepoint

// A batch of non-blocking sends and receives, accounted to the open regions.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "common/instrument/region.hpp"
#include "common/parallel/comm.hpp"

namespace ridgepoint {

class Requests {
 public:
  explicit Requests(Comm comm) : comm_(std::move(comm)) {}

  // The data must stay in place until wait() returns. Empty data makes no message.
  void receive(std::span<std::byte> data, int from, int tag);
  void send(std::span<const std::byte> data, int to, int tag, const Region& region,
            std::size_t undeclared_bytes = 0);

  /// Lets MPI move the messages along: most libraries do so only inside an MPI call. In a job on
  /// one node it does nothing, since the cores would have to copy them just the same.
  void progress();

  /// Completes the batch, in a region named "wait".
  void wait();

 private:
  MPI_Request* new_request();
  void complete();

  Comm comm_;
  std::vector<MPI_Request> requests_;
  std::chrono::steady_clock::time_point first_call_;
  std::chrono::steady_clock::time_point last_poll_;
};

}  // namespace ridgepoint

#include "common/parallel/sparse_exchange.hpp"

#include <cstring>
#include <limits>

#include "common/instrument/region.hpp"
#include "common/parallel/tags.hpp"

namespace ridgepoint {

// The non-blocking consensus of Hoefler, Siebert and Lumsdaine (2010): a rank joins a barrier once
// its own messages have been taken, and takes those of others until all have joined.
void sparse_exchange_bytes(const Comm& comm, std::size_t item_bytes,
                           const MessageSpans<std::byte>& outgoing,
                           const std::function<void*(int from, std::size_t items)>& room) {
  const Region region("mail", Region::Kind::waiting);
  if (comm.is_alone()) {
    for (const auto& [rank, bytes] : outgoing) {
      if (!bytes.empty())
        std::memcpy(room(rank, bytes.size() / item_bytes), bytes.data(), bytes.size());
    }
    return;
  }
  MPI_Datatype item = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(static_cast<int>(item_bytes), MPI_BYTE, &item);
  MPI_Type_commit(&item);

  std::vector<MPI_Request> sends;
  for (const auto& [rank, bytes] : outgoing) {
    const std::size_t items = bytes.size() / item_bytes;
    if (items == 0) continue;
    if (items > std::numeric_limits<int>::max())
      throw failure("{} items are too many for one message; use more ranks", items);
    MPI_Issend(bytes.data(), static_cast<int>(items), item, rank, tags::sparse, comm.handle(),
               &sends.emplace_back());
    if (rank != comm.rank()) region.declare_message(static_cast<double>(bytes.size()));
  }

  MPI_Request barrier = MPI_REQUEST_NULL;
  for (int done = 0; done == 0;) {
    int found = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, tags::sparse, comm.handle(), &found, &status);
    if (found != 0) {
      int items = 0;
      MPI_Get_count(&status, item, &items);
      MPI_Recv(room(status.MPI_SOURCE, items), items, item, status.MPI_SOURCE, tags::sparse,
               comm.handle(), MPI_STATUS_IGNORE);
    } else if (barrier != MPI_REQUEST_NULL) {
      MPI_Test(&barrier, &done, MPI_STATUS_IGNORE);
    } else {
      int taken = 0;
      MPI_Testall(static_cast<int>(sends.size()), sends.data(), &taken, MPI_STATUSES_IGNORE);
      if (taken != 0) MPI_Ibarrier(comm.handle(), &barrier);
    }
  }
  MPI_Type_free(&item);
  comm.barrier();  // or a slow rank could still take a message of the next delivery
}

}  // namespace ridgepoint

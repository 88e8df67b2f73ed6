// The messages of a time step, between ranks that know each other. Halos, guards, ghosts and
// migrating particles all go this way, and differ only in their kernels that pack and unpack:
//
//   exchange.start(region, [&] { ... });   // the kernels fill outgoing()
//   ...                                    // other work
//   exchange.finish();                     // now kernels can read incoming()
//
// Both buffers are in the device's memory. If messages_are_staged(), MPI gets copies in the host's.
// Each message ends in a *stamp*, the reading of its sender's IdealClock.
#pragma once

#include <functional>
#include <vector>

#include "common/parallel/requests.hpp"
#include "common/parallel/tags.hpp"
#include "common/parallel/views.hpp"

namespace ridgepoint {

class Exchange {
 public:
  /// A message each way. A link to the rank itself, with one tag, needs no MPI and no copy.
  struct Link {
    int rank;
    int send_tag;
    int receive_tag;
    Index sent = 0;  ///< items
    Index received = 0;
  };

  Exchange(const Comm& comm, Index item_bytes)
      : own_rank_(comm.rank()), item_bytes_(item_bytes), requests_(comm) {}

  /// Each message begins on a cache line. The buffers only ever grow.
  void plan(std::vector<Link> links);

  /// If only the senders know the sizes. The messages then lie one after another in each buffer,
  /// and the stamps go with the sizes. Every partner must call it too.
  void plan_by_senders(std::vector<Link> links, const Region& region);

  [[nodiscard]] const std::vector<Link>& links() const { return links_; }

  template <class T>
  [[nodiscard]] T* outgoing(std::size_t link) const {
    return reinterpret_cast<T*>(outgoing_.device.data() + places_[link].outgoing);
  }
  template <class T>
  [[nodiscard]] const T* incoming(std::size_t link) const {
    if (is_local(links_[link])) return outgoing<T>(link);
    return reinterpret_cast<const T*>(incoming_.device.data() + places_[link].incoming);
  }

  /// All ranks must start their exchanges in the same order. The `region` gets the messages' sizes.
  void start(const Region& region, const std::function<void()>& pack);

  /// Lets MPI move the messages along.
  void progress() { requests_.progress(); }

  void finish();

 private:
  struct Place {
    Index outgoing;
    Index incoming;
  };

  [[nodiscard]] bool is_local(const Link& link) const {
    return link.rank == own_rank_ && link.send_tag == link.receive_tag;
  }

  void place_messages(Index stamp_bytes, Index alignment);

  int own_rank_;
  Index item_bytes_;
  Index stamp_bytes_ = 0;
  bool is_started_ = false;
  std::vector<Link> links_;
  std::vector<Place> places_;  ///< in bytes
  Place travelling_{};         ///< the bytes at the start of each buffer that go through MPI
  Mirrored<char> outgoing_;
  Mirrored<char> incoming_;
  Requests requests_;
};

}  // namespace ridgepoint

#include "common/parallel/exchange.hpp"

namespace ridgepoint {
namespace {

void make_room(Mirrored<char>& buffer, Index bytes) {
  if (bytes <= buffer.size()) return;
  const Index spare = buffer.size() == 0 ? 0 : bytes / 8;
  buffer = {};
  buffer = Mirrored(device_view<char>("messages", bytes + spare));
}

/// The part that MPI gets.
std::span<std::byte> for_mpi(const Mirrored<char>& buffer, Index first, Index bytes) {
  char* const data = messages_are_staged() ? buffer.host.data() : buffer.device.data();
  return std::as_writable_bytes(std::span(data + first, bytes));
}

}  // namespace

void Exchange::plan(std::vector<Link> links) {
  links_ = std::move(links);
  places_.resize(links_.size());
  Place end{};
  for (const bool local : {false, true}) {
    for (std::size_t n = 0; n < links_.size(); ++n) {
      if (is_local(links_[n]) != local) continue;
      places_[n] = end;
      end.outgoing += links_[n].sent * item_bytes_;
      end.incoming += local ? 0 : links_[n].received * item_bytes_;
    }
    if (!local) travelling_ = end;
  }
  make_room(outgoing_, end.outgoing);
  make_room(incoming_, end.incoming);
}

void Exchange::plan_by_senders(std::vector<Link> links, const Region& region) {
  for (Link& link : links) {
    requests_.receive(std::as_writable_bytes(std::span(&link.received, 1)), link.rank, tags::sizes);
    requests_.send(std::as_bytes(std::span(&link.sent, 1)), link.rank, tags::sizes, region);
  }
  requests_.wait();
  plan(std::move(links));
}

void Exchange::start(const Region& region, const std::function<void()>& pack) {
  for (std::size_t n = 0; n < links_.size(); ++n) {
    const Link& link = links_[n];
    if (is_local(link)) continue;
    requests_.receive(for_mpi(incoming_, places_[n].incoming, link.received * item_bytes_),
                      link.rank, link.receive_tag);
  }
  pack();
  if (messages_are_staged()) outgoing_.to_host(travelling_.outgoing);
  for (std::size_t n = 0; n < links_.size(); ++n) {
    const Link& link = links_[n];
    if (is_local(link)) continue;
    requests_.send(for_mpi(outgoing_, places_[n].outgoing, link.sent * item_bytes_), link.rank,
                   link.send_tag, region);
  }
}

void Exchange::finish() {
  requests_.wait();
  if (messages_are_staged()) incoming_.to_device(travelling_.incoming);
}

}  // namespace ridgepoint

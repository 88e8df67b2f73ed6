#include "common/parallel/exchange.hpp"

#include <cstring>

#include "common/instrument/ideal_clock.hpp"
#include "common/simd/width.hpp"

namespace ridgepoint {
namespace {

void make_room(Mirrored<char>& buffer, Index bytes) {
  if (bytes <= buffer.size()) return;
  const Index spare = buffer.size() == 0 ? 0 : bytes / 8;
  buffer = {};
  // Zeroed, so that the first step does not have to fault its pages in.
  buffer = Mirrored(zeroed_view<char>("messages", bytes + spare));
}

/// The part that MPI gets.
std::span<std::byte> for_mpi(const Mirrored<char>& buffer, Index first, Index bytes) {
  char* const data = messages_are_staged() ? buffer.host.data() : buffer.device.data();
  return std::as_writable_bytes(std::span(data + first, bytes));
}

}  // namespace

void Exchange::place_messages(Index stamp_bytes, Index alignment) {
  stamp_bytes_ = stamp_bytes;
  const auto room = [&](Index items) {
    return round_up(items * item_bytes_ + stamp_bytes, alignment);
  };
  places_.resize(links_.size());
  Place end{};
  for (const bool local : {false, true}) {
    for (std::size_t n = 0; n < links_.size(); ++n) {
      if (is_local(links_[n]) != local) continue;
      places_[n] = end;
      end.outgoing += room(links_[n].sent);
      end.incoming += local ? 0 : room(links_[n].received);
    }
    if (!local) travelling_ = end;
  }
  make_room(outgoing_, end.outgoing);
  make_room(incoming_, end.incoming);
}

void Exchange::plan(std::vector<Link> links) {
  links_ = std::move(links);
  place_messages(messages_have_stamps() ? sizeof(double) : 0, simd::cache_line_bytes);
}

void Exchange::plan_by_senders(std::vector<Link> links, const Region& region) {
  struct Notice {
    Index items;
    double stamp;
  };
  links_ = std::move(links);
  std::vector<Notice> told(links_.size());
  std::vector<Notice> heard(links_.size());
  for (std::size_t n = 0; n < links_.size(); ++n) {
    told[n] = {links_[n].sent, ideal_clock().reading()};
    requests_.receive(std::as_writable_bytes(std::span(&heard[n], 1)), links_[n].rank, tags::sizes);
    requests_.send(std::as_bytes(std::span(&told[n], 1)), links_[n].rank, tags::sizes, region,
                   sizeof(double));
  }
  const double before = ideal_clock().reading();
  requests_.wait();
  for (std::size_t n = 0; n < links_.size(); ++n) links_[n].received = heard[n].items;
  ideal_clock().skip_wait(before,
                          heard.empty() ? 0 : std::ranges::max(heard, {}, &Notice::stamp).stamp);
  place_messages(0, 1);
}

void Exchange::start(const Region& region, const std::function<void()>& pack) {
  is_started_ = true;
  for (std::size_t n = 0; n < links_.size(); ++n) {
    const Link& link = links_[n];
    if (is_local(link) || link.received == 0) continue;
    requests_.receive(
        for_mpi(incoming_, places_[n].incoming, link.received * item_bytes_ + stamp_bytes_),
        link.rank, link.receive_tag);
  }
  pack();
  if (messages_are_staged()) outgoing_.to_host(travelling_.outgoing);
  const double stamp = ideal_clock().reading();
  for (std::size_t n = 0; n < links_.size(); ++n) {
    const Link& link = links_[n];
    if (is_local(link) || link.sent == 0) continue;
    const std::span message =
        for_mpi(outgoing_, places_[n].outgoing, link.sent * item_bytes_ + stamp_bytes_);
    std::memcpy(message.last(stamp_bytes_).data(), &stamp, stamp_bytes_);
    requests_.send(message, link.rank, link.send_tag, region, stamp_bytes_);
  }
}

void Exchange::finish() {
  if (!std::exchange(is_started_, false)) return;
  const double before = ideal_clock().reading();
  requests_.wait();
  double last_sent = 0;
  for (std::size_t n = 0; n < links_.size(); ++n) {
    if (is_local(links_[n]) || links_[n].received == 0) continue;
    const Index end = places_[n].incoming + links_[n].received * item_bytes_;
    double stamp = 0;
    std::memcpy(&stamp, for_mpi(incoming_, end, stamp_bytes_).data(), stamp_bytes_);
    last_sent = std::max(last_sent, stamp);
  }
  ideal_clock().skip_wait(before, last_sent);
  if (messages_are_staged()) incoming_.to_device(travelling_.incoming);
}

}  // namespace ridgepoint

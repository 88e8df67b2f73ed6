// Lists of particles between ranks that know each other, but not how long the lists are.
#pragma once

#include "common/parallel/exchange.hpp"
#include "miniapps/pic_deposit/exchange/migrant.hpp"

namespace ridgepoint::pic {

/// Sends each of the `ranks` its queue, and empties that. Returns what has come, in the order of
/// the ranks, which stays valid until the exchange is used again. The ranks must all call it too.
template <class Item>
std::span<const Item> trade(Exchange& exchange, std::span<const int> ranks,
                            std::vector<std::vector<Item>>& queues) {
  if (ranks.empty()) return {};
  const Region region("send", Region::Kind::communication);
  std::vector<Exchange::Link> links(ranks.size());
  for (std::size_t n = 0; n < ranks.size(); ++n)
    links[n] = {ranks[n], tags::particles, tags::particles, std::ssize(queues[n])};
  exchange.plan_by_senders(std::move(links), region);
  exchange.start(region, [&] {
    Item* next = exchange.outgoing<Item>(0);
    for (std::vector<Item>& queue : queues) {
      next = std::ranges::copy(queue, next).out;
      empty_queue(queue);
    }
  });
  exchange.finish();
  std::size_t arrivals = 0;
  for (const Exchange::Link& link : exchange.links()) arrivals += link.received;
  return {exchange.incoming<Item>(0), arrivals};
}

}  // namespace ridgepoint::pic

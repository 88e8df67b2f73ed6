// Messages to a few ranks, which do not know that they will get them.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <type_traits>
#include <vector>

#include "common/parallel/comm.hpp"

namespace ridgepoint {

/// Items by the rank that they go to, or come from.
template <class T>
using Messages = std::map<int, std::vector<T>>;

/// The same as spans, for items that already lie in order.
template <class T>
using MessageSpans = std::map<int, std::span<const T>>;

/// `room(from, items)` says where a message is to go. Collective.
void sparse_exchange_bytes(const Comm& comm, std::size_t item_bytes,
                           const MessageSpans<std::byte>& outgoing,
                           const std::function<void*(int from, std::size_t items)>& room);

/// Returns what the others have sent to this rank. Its cost grows with the number of partners and
/// the logarithm of the number of ranks. Collective.
template <class Items, class T = typename Items::value_type>
  requires std::is_trivially_copyable_v<T>
Messages<T> sparse_exchange(const Comm& comm, const std::map<int, Items>& outgoing) {
  MessageSpans<std::byte> bytes;
  for (const auto& [rank, items] : outgoing) bytes[rank] = std::as_bytes(std::span(items));
  Messages<T> incoming;
  sparse_exchange_bytes(comm, sizeof(T), bytes, [&](int from, std::size_t items) {
    incoming[from].resize(items);
    return incoming[from].data();
  });
  return incoming;
}

/// All items, in the order of their ranks.
template <class T>
std::vector<T> joined(Messages<T> messages) {
  if (messages.size() == 1) return std::move(messages.begin()->second);
  std::size_t count = 0;
  for (const auto& [rank, items] : messages) count += items.size();
  std::vector<T> all;
  all.reserve(count);
  for (auto& [rank, items] : messages) {
    all.insert(all.end(), items.begin(), items.end());
    items = std::vector<T>();
  }
  return all;
}

}  // namespace ridgepoint

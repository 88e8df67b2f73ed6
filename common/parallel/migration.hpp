// Moves particles between ranks, without their leaving the device's memory.
//
// A *store* is a struct of views that kernels can copy. It has a `count` and a type `Item`, which
// is a particle on its way. Its kernels `get(slot)` and `set(slot, item)` read and write one, and
// `reserve(count)` makes room.
#pragma once

#include "common/parallel/counting_sort.hpp"
#include "common/parallel/exchange.hpp"

namespace ridgepoint {

/// The destination of a particle that goes nowhere.
inline constexpr int stays = -1;

template <class Store>
class Migration {
  using Item = typename Store::Item;

 public:
  /// The `partners` are other ranks, each of which must list this one too.
  Migration(const Comm& comm, const std::vector<int>& partners) : exchange_(comm, sizeof(Item)) {
    for (const int rank : partners) links_.push_back({rank, tags::particles, tags::particles});
  }

  /// Sends away the particles in the slots from `first` to `end`. The last ones of the store fill
  /// the gaps, and arrivals go behind those. The kernel `destination(store, slot)` gives a place in
  /// the list of partners, or `stays`, as it must for all slots from `end` on. Every partner must
  /// call this too.
  template <class Destination>
  void send(Store& store, Index first, Index end, const Destination& destination) {
    if (links_.empty()) return;
    const Region region("send", Region::Kind::communication);
    const Index leavers = find_leavers(store, first, end, destination);
    const DeviceView<Index> slots = slots_;
    const Store before = store;
    sort_.sort(
        leavers, std::ssize(links_),
        KOKKOS_LAMBDA(Index n) { return destination(before, slots(n)); });
    const HostView<Index> starts = copy_to_host(sort_.starts);
    for (std::size_t n = 0; n < links_.size(); ++n) links_[n].sent = starts(n + 1) - starts(n);
    exchange_.plan_by_senders(links_, region);
    exchange_.start(region, [&] { pack(store, leavers); });
    fill_gaps(store, leavers, destination);
    exchange_.finish();
    unpack(store);
  }

  /// Takes out the particles whose destination is not `stays`, and returns their number.
  template <class Destination>
  Index remove(Store& store, const Destination& destination) {
    const Index leavers = find_leavers(store, 0, store.count, destination);
    fill_gaps(store, leavers, destination);
    return leavers;
  }

  // The steps of those. nvcc allows no kernel in a private function.

  /// Lists their slots in rising order.
  template <class Destination>
  Index find_leavers(const Store& store, Index first, Index end, const Destination& destination) {
    const DeviceView<Index> slots = slots_;
    const Index room = std::ssize(slots);
    Index leavers = 0;
    if (first == end) return 0;
    Kokkos::parallel_scan(
        "leavers", DeviceRange(first, end),
        KOKKOS_LAMBDA(Index slot, Index & found, bool is_final) {
          if (destination(store, slot) == stays) return;
          if (is_final && found < room) slots(found) = slot;
          ++found;
        },
        leavers);
    if (leavers <= room) return leavers;
    ensure_size(slots_, "slots", 2 * leavers);
    return find_leavers(store, first, end, destination);
  }

  void pack(const Store& store, Index leavers) const {
    Item* const items = exchange_.template outgoing<Item>(0);
    const DeviceView<Index> slots = slots_;
    const DeviceView<Index> order = sort_.order;
    parallel_range(
        "pack", leavers, KOKKOS_LAMBDA(Index n) { items[n] = store.get(slots(order(n))); });
  }

  /// The slots past the new end hold as many particles that stay as there are gaps before it.
  template <class Destination>
  void fill_gaps(Store& store, Index leavers, const Destination& destination) const {
    if (leavers == 0) return;
    const DeviceView<Index> gaps = slots_;
    const Store particles = store;
    Kokkos::parallel_scan(
        "gaps", DeviceRange(store.count - leavers, store.count),
        KOKKOS_LAMBDA(Index slot, Index & filled, bool is_final) {
          if (destination(particles, slot) != stays) return;
          if (is_final) particles.set(gaps(filled), particles.get(slot));
          ++filled;
        });
    Kokkos::fence();
    store.count -= leavers;
  }

  void unpack(Store& store) const {
    Index arrivals = 0;
    for (const Exchange::Link& link : exchange_.links()) arrivals += link.received;
    store.reserve(store.count + arrivals);
    const Item* const items = exchange_.template incoming<Item>(0);
    const Store particles = store;
    parallel_range(
        "unpack", arrivals,
        KOKKOS_LAMBDA(Index n) { particles.set(particles.count + n, items[n]); });
    store.count += arrivals;
  }

 private:
  std::vector<Exchange::Link> links_;
  Exchange exchange_;
  DeviceView<Index> slots_;
  CountingSort sort_;
};

}  // namespace ridgepoint

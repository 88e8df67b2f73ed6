// A counting sort on the device. Items with the same key end up in any order.
#pragma once

#include "common/parallel/loops.hpp"

namespace ridgepoint {

/// It keeps its arrays from one sort to the next.
struct CountingSort {
  DeviceView<Index> order;   ///< the item that comes to each place
  DeviceView<Index> starts;  ///< the first place of each key, and the end
  DeviceView<int> keys;

  /// `key_of(n)` is from 0 up to `bins`.
  template <class Key>
  void sort(Index count, Index bins, const Key& key_of) {
    ensure_size(keys, "keys", count);
    const DeviceView<int> found = keys;
    parallel_range(
        "keys", count, KOKKOS_LAMBDA(Index n) { found(n) = static_cast<int>(key_of(n)); });
    sort_keys(count, bins);
  }

  void sort_keys(Index count, Index bins);

  /// Puts the first `count` values in that order.
  template <class T>
  void permute(DeviceView<T>& values, DeviceView<T>& spare, Index count) const {
    if (spare.size() != values.size()) spare = device_view<T>("sorted", std::ssize(values));
    const DeviceView<Index> sources = order;
    const DeviceView<T> from = values;
    const DeviceView<T> to = spare;
    parallel_range("permute", count, KOKKOS_LAMBDA(Index n) { to(n) = from(sources(n)); });
    std::swap(values, spare);
  }
};

}  // namespace ridgepoint

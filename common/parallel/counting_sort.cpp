#include "common/parallel/counting_sort.hpp"

namespace ridgepoint {

// Key k is counted at k + 1. The scan turns that into its first place, and handing out its places
// then moves it on to the first place of key k + 1.
void CountingSort::sort_keys(Index count, Index bins) {
  ensure_size(order, "order", count);
  if (std::ssize(starts) != bins + 1) starts = device_view<Index>("starts", bins + 1);
  clear(starts);
  const DeviceView<Index> next = starts;
  const DeviceView<Index> items = order;
  const DeviceView<int> key = keys;
  parallel_range(
      "count", count, KOKKOS_LAMBDA(Index n) { Kokkos::atomic_add(&next(key(n) + 1), Index{1}); });
  Kokkos::parallel_scan(
      "starts", DeviceRange(1, bins + 1), KOKKOS_LAMBDA(Index bin, Index & sum, bool is_final) {
        const Index here = next(bin);
        if (is_final) next(bin) = sum;
        sum += here;
      });
  parallel_range(
      "place", count,
      KOKKOS_LAMBDA(Index n) { items(Kokkos::atomic_fetch_add(&next(key(n) + 1), Index{1})) = n; });
}

}  // namespace ridgepoint

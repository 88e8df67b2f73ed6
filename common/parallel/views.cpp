#include "common/parallel/views.hpp"

#include <cstring>

#include "common/parallel/loops.hpp"

namespace ridgepoint {

void clear_bytes(void* on_the_device, Index bytes) {
  char* const first = static_cast<char*>(on_the_device);
  if (is_gpu_build) return Kokkos::deep_copy(DeviceView<char>(first, bytes), 0);
  const Index threads = bytes == 0 ? 0 : Kokkos::DefaultExecutionSpace().concurrency();
  parallel_range(
      "clear", threads, KOKKOS_LAMBDA(Index n) {
        const Index begin = part_begin(bytes, threads, n);
        memset(first + begin, 0, part_begin(bytes, threads, n + 1) - begin);
      });
}

void copy_bytes(void* to, const void* from, Index bytes, bool to_device) {
  if (to == from || bytes == 0) return;
  char* const target = static_cast<char*>(to);
  const char* const source = static_cast<const char*>(from);
  if (to_device)
    Kokkos::deep_copy(DeviceView<char>(target, bytes), HostView<const char>(source, bytes));
  if (!to_device)
    Kokkos::deep_copy(HostView<char>(target, bytes), DeviceView<const char>(source, bytes));
}

}  // namespace ridgepoint

#include "common/parallel/threads.hpp"

#include "common/parallel/kokkos.hpp"

namespace ridgepoint {

int thread_count() { return HostSpace().concurrency(); }

void parallel_tasks(const char* label, Index count, const std::function<void(Index)>& task) {
  Kokkos::parallel_for(label, HostRange(0, count).set_chunk_size(1), [&](Index n) { task(n); });
  HostSpace().fence();
}

}  // namespace ridgepoint

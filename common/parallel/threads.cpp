#include "common/parallel/threads.hpp"

#include <atomic>
#include <exception>
#include <map>
#include <mutex>

#include "common/parallel/kokkos.hpp"

namespace ridgepoint {

int thread_count() { return HostSpace().concurrency(); }

void parallel_tasks(const char* label, Index count, const std::function<void(Index)>& task) {
  // The prefix tells a Kokkos tool that this is no kernel of the device, even in a CPU build.
  const std::string name =
      Kokkos::Profiling::profileLibraryLoaded() ? std::string("host: ") + label : "";
  Kokkos::parallel_for(name, HostRange(0, count).set_chunk_size(1), [&](Index n) { task(n); });
  HostSpace().fence();
}

void parallel_queue(const char* label, Index count,
                    const std::function<void(Index task, int worker)>& task) {
  if (count == 0) return;
  std::atomic<Index> next = 0;
  parallel_tasks(label, thread_count(), [&](Index worker) {
    for (Index n = next++; n < count; n = next++) task(n, static_cast<int>(worker));
  });
}

void run_tasks(const char* label, Index count,
               const std::function<void(Index task, int worker)>& task) {
  if (count == 1) return task(0, 0);
  std::mutex mutex;
  std::map<Index, std::exception_ptr> errors;
  parallel_queue(label, count, [&](Index n, int worker) {
    try {
      task(n, worker);
    } catch (...) {
      const std::lock_guard lock(mutex);
      errors[n] = std::current_exception();
    }
  });
  if (!errors.empty()) std::rethrow_exception(errors.begin()->second);
}

}  // namespace ridgepoint

// For state that belongs to a thread, such as counters and floating-point modes.
#pragma once

#ifdef _OPENMP
#include <omp.h>
#endif

namespace ridgepoint {

/// Calls `task(thread)` once on each thread of the OpenMP pool that also runs Kokkos' loops.
/// Kokkos itself does not promise which thread takes which index.
template <class Task>
void on_each_thread([[maybe_unused]] int threads, Task task) {
#ifdef _OPENMP
#pragma omp parallel num_threads(threads)
  task(omp_get_thread_num());
#else
  task(0);
#endif
}

}  // namespace ridgepoint

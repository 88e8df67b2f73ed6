// Coarse loops over Kokkos' host threads, for code that need not compile Kokkos' headers.
#pragma once

#include <functional>

#include "common/base/box.hpp"

namespace ridgepoint {

int thread_count();

/// Calls `task(n)` for 0 <= n < count, with each thread taking one contiguous share. Tasks must
/// not throw, and should last a microsecond or more.
void parallel_tasks(const char* label, Index count, const std::function<void(Index)>& task);

/// Like parallel_tasks(), for tasks of unequal length: each thread takes the next one that is
/// left. `worker` is below thread_count(), and no two running tasks have the same.
void parallel_queue(const char* label, Index count,
                    const std::function<void(Index task, int worker)>& task);

/// Like parallel_queue(), but a task may throw, and a single task may use all threads itself. The
/// error of the first task that has failed is thrown.
void run_tasks(const char* label, Index count,
               const std::function<void(Index task, int worker)>& task);

/// Calls `row(j, k)` for each row of `box`, in parallel.
template <class Row>
void parallel_rows(const char* label, const Box& box, Row row) {
  if (box.empty()) return;
  parallel_tasks(label, box.extent(2), [&](Index plane) {
    for (Index j = box.lo[1]; j < box.hi[1]; ++j) row(j, box.lo[2] + plane);
  });
}

}  // namespace ridgepoint

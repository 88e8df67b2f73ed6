#include "common/parallel/node_array.hpp"

#include <exception>
#include <memory>

#include "common/parallel/threads.hpp"

namespace ridgepoint {

/// A failure may be on one rank alone, with the others still inside MPI, so it ends the job.
double* NodeArray::share(const Comm& node, Index count) {
  constexpr Index line_bytes = 64;  // MPI may align to only 8, and a view starts a cache line
  MPI_Aint bytes = node.is_root() ? count * Index{sizeof(double)} + line_bytes : 0;
  int unit = sizeof(double);
  void* start = nullptr;
  const Comm trial = node.split(0);
  MPI_Comm_set_errhandler(trial.handle(), MPI_ERRORS_RETURN);
  const int status = MPI_Win_allocate_shared(bytes, unit, MPI_INFO_NULL, trial.handle(),
                                             static_cast<void*>(&start), &window_);
  if (status != MPI_SUCCESS)
    throw failure("the ranks of a node could not share {} bytes; is /dev/shm too small?",
                  count * Index{sizeof(double)});
  MPI_Win_shared_query(window_, 0, &bytes, &unit, static_cast<void*>(&start));
  MPI_Win_fence(0, window_);
  auto room = static_cast<std::size_t>(bytes);
  return static_cast<double*>(std::align(line_bytes, count * sizeof(double), start, room));
}

NodeArray::NodeArray(const Comm& comm, Index rows, Index width,
                     const std::function<void(Index, std::span<double>)>& fill) {
  const Comm node = comm.node();
  if (node.size() == 1) own_ = paged_view<double, HostMemory>("node array", rows * width);
  data_ = node.size() == 1 ? own_.data() : share(node, rows * width);
  const Index first = part_begin(rows, node.size(), node.rank());
  parallel_tasks("fill", part_begin(rows, node.size(), node.rank() + 1) - first,
                 [&](Index n) { fill(first + n, std::span(data_ + (first + n) * width, width)); });
  const Waiting waiting;
  if (window_ != MPI_WIN_NULL) MPI_Win_fence(0, window_);
}

/// After an error the other ranks may never get here, and the job is ending anyway.
NodeArray::~NodeArray() {
  if (window_ != MPI_WIN_NULL && std::uncaught_exceptions() == 0) MPI_Win_free(&window_);
}

}  // namespace ridgepoint

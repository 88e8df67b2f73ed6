// Starts and ends MPI and Kokkos, and decides how many threads each rank runs.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/parallel/comm.hpp"

namespace ridgepoint {

/// How the job lies on the machine. The same on every rank, but for `first_node_binding`.
struct Placement {
  int nodes = 1;
  int threads = 1;  ///< of each rank; the most, if OMP_NUM_THREADS differs between them
  bool threads_refused = false;  ///< OMP_NUM_THREADS asks for more than the back end has
  bool oversubscribed = false;   ///< some threads have to share a processor
  std::vector<std::string> first_node_binding;  ///< each rank's cores, such as "0-3"; on the root
};

/// How many threads a rank can run without crowding anyone, given the cores that each rank of
/// its node may use.
int fair_thread_count(const std::vector<std::vector<int>>& cores_of_rank, int rank);

/// One for each process, which must outlive every Kokkos view. Collective.
class Runtime {
 public:
  Runtime(int& argc, char**& argv);
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  [[nodiscard]] const Placement& placement() const { return placement_; }

 private:
  Placement placement_;
};

/// The Runtime of a library inside another program, which starts and ends MPI itself. It starts
/// Kokkos unless that is running, and leaves the program's OpenMP settings as they were. Hold the
/// result for as long as any view lives. Collective, and for one thread at a time.
std::shared_ptr<void> guest_runtime(const Comm& comm);

/// Whether the Runtime has found ranks on more than one node.
bool job_spans_nodes();

/// Refuses, as bad input, a run whose ranks need more memory than their nodes have. `what`
/// starts the message. Collective.
void require_memory(const Comm& comm, double bytes_of_this_rank, const std::string& what);

/// The same for each rank's GPU, if it has one.
void require_device_memory(const Comm& comm, double bytes_of_this_rank, const std::string& what);

/// For data that is on the device, and that the host mirrors.
inline void require_mirrored_memory(const Comm& comm, double bytes, const std::string& what) {
  require_device_memory(comm, bytes, what);
  require_memory(comm, bytes, what);
}

}  // namespace ridgepoint

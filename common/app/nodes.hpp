// A main loop's times by node, in a table whose size does not depend on the job's.
#pragma once

#include <string>
#include <vector>

#include "common/parallel/comm.hpp"

namespace ridgepoint {

inline constexpr int most_node_groups = 256;

/// In a larger job, it stands for a run of consecutive nodes, and has the largest of their figures.
struct NodeProfile {
  std::string host;    ///< of the one that works longest
  double working = 0;  ///< seconds without waiting, on its slowest rank
  double waiting = 0;  ///< seconds, the mean of its ranks
  double latency = 0;  ///< seconds that a short message takes to the next node; 0 on a single node
};

/// From each rank's own seconds. The first rank of each node gets the table. Collective.
std::vector<NodeProfile> gather_nodes(const Comm& comm, double working, double waiting);

}  // namespace ridgepoint

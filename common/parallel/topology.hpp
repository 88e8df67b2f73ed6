// The node that this process runs on: its processors, caches and memory.
#pragma once

#include <string>
#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint {

struct Topology {
  std::string processor;
  int cores = 1;
  int hardware_threads = 1;
  int numa_domains = 1;
  Index3 cache_bytes{};          ///< one data cache at each of levels 1 to 3; 0 if there is none
  Index3 cores_per_cache{};      ///< how many cores share it
  std::vector<int> bound_cores;  ///< those that this process may run on
};

/// Read once, on the first call.
const Topology& topology();

/// A core's share of the cache that gives it the most.
Index cache_per_core();

/// A core's share of L2; 0 if that is not known.
Index l2_per_core();

/// Bytes that this node can still give the job: what is free or reclaimable, within the limits
/// of the job's control group.
double available_node_memory();

/// Bytes that this process may still map; infinite without `ulimit -v`.
double available_address_space();

double peak_resident_bytes();

}  // namespace ridgepoint

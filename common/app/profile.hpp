// The regions of all ranks, reduced to one tree whose size does not depend on the job's.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/app/nodes.hpp"
#include "common/instrument/counters.hpp"
#include "common/instrument/region.hpp"
#include "common/parallel/comm.hpp"

namespace ridgepoint {

inline constexpr int most_rank_groups = 256;

/// Over all ranks; one that never entered the region counts as 0.
struct Spread {
  double min = 0;
  double mean = 0;
  double max = 0;
};

struct RegionProfile {
  std::string path;
  RegionKind kind = RegionKind::compute;
  std::int64_t calls = 0;  ///< on the rank that made the most
  Spread seconds;
  Spread wait_seconds;
  Spread busy_seconds;  ///< its own: neither waiting, nor in a region inside
  int busiest_rank = 0;
  /// For a top-level region: the seconds without waiting of each rank or, in a large job, the most
  /// in each of `most_rank_groups` runs of consecutive ranks.
  std::vector<double> working_by_rank;
  std::vector<double> flops_by_rank;  ///< likewise
  // The rest are sums over ranks.
  Work work;
  double mpi_bytes = 0;
  double mpi_messages = 0;
  std::vector<std::optional<std::int64_t>> counts;  ///< one for each of Profile::events
};

struct Profile {
  struct Event {
    std::string name;
    std::string problem;  ///< why it has no counts; empty if it has
  };

  std::vector<Event> events;
  std::vector<RegionProfile> regions;  ///< parents before their children
  // Of the main loop.
  std::vector<NodeProfile> nodes;
  std::optional<double> ideal_seconds;  ///< by the IdealClock
};

/// Why each requested event is missing on some rank, if it is. Collective.
std::vector<Profile::Event> event_status(const Comm& comm, const Counters& counters);

/// Ranks may have entered different regions. Collective.
Profile gather_profile(const Comm& comm, const Counters& counters);

}  // namespace ridgepoint

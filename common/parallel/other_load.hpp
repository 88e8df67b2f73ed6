// How much of a node's processor time goes to other programs, or to other virtual machines.
#pragma once

#include <chrono>
#include <optional>

#include "common/parallel/comm.hpp"

namespace ridgepoint {

struct OtherLoad {
  double cores = 0;      ///< on average, on the node that has most
  bool is_busy = false;  ///< whether that is enough to spoil timings
};

/// Measures from its construction on. Collective.
class LoadMeter {
 public:
  explicit LoadMeter(Comm comm);

  /// Empty if the time is too short for the system's counters, or if it has none.
  [[nodiscard]] std::optional<OtherLoad> other_load() const;

  static constexpr double shortest_seconds = 0.3;

 private:
  [[nodiscard]] double seconds_of_others() const;

  Comm comm_;
  Comm node_;
  double others_;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace ridgepoint

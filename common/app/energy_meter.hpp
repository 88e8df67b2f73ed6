// The energy that a job's nodes use during its time loops, for --energy.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "common/instrument/energy_counters.hpp"
#include "common/parallel/comm.hpp"

namespace ridgepoint {

/// In joules, over all nodes. A figure is absent unless every node has measured it.
struct UsedEnergy {
  std::optional<double> rapl;
  std::optional<double> nvml;
};

/// At most one exists at a time. The first rank of each node reads that node's counters.
class EnergyMeter {
 public:
  /// Collective.
  explicit EnergyMeter(Comm comm);
  ~EnergyMeter();
  EnergyMeter(const EnergyMeter&) = delete;
  EnergyMeter& operator=(const EnergyMeter&) = delete;

  /// Starts or stops the counting of the meter, if there is one.
  static void set_counting(bool counting);

  /// Collective.
  [[nodiscard]] UsedEnergy used();

 private:
  void sample();

  Comm comm_;
  bool reads_counters_;
  EnergySum rapl_;
  EnergySum nvml_;
  bool counting_ = false;
  std::mutex mutex_;
  std::condition_variable_any sleep_;
  std::jthread sampler_;
};

}  // namespace ridgepoint

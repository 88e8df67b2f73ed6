// A node's energy, from the counters of its processors (RAPL) and of its NVIDIA GPUs (NVML).
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

namespace ridgepoint {

/// It only grows, until it wraps round to zero at `range`.
struct EnergyCounter {
  std::function<std::optional<double>()> joules;  ///< empty if it cannot be read
  double range = 0;                               ///< J; 0 if it never wraps
};

/// Linux's zones of the packages and of their memory. The other zones are parts of those, or
/// contain them.
std::vector<EnergyCounter> rapl_counters(
    const std::filesystem::path& powercap = "/sys/class/powercap");

/// One for each GPU of the node. NVML comes with the driver, so it is loaded at run time.
std::vector<EnergyCounter> nvml_counters();

/// Adds up the growth of some counters. It has to be sampled at least once between two wraps.
class EnergySum {
 public:
  explicit EnergySum(std::vector<EnergyCounter> counters);

  /// Reads the counters. Their growth since the last sample is added only if `counts`.
  void sample(bool counts);

  /// Empty if there is no counter, if a reading has failed, or if nothing has been counted.
  [[nodiscard]] std::optional<double> joules() const;

 private:
  std::vector<EnergyCounter> counters_;
  std::vector<double> last_;
  double joules_ = 0;
  bool has_failed_ = false;
};

}  // namespace ridgepoint

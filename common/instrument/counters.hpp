// PAPI counters, with one event set for each thread: a set counts only the thread that starts it.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace ridgepoint {

/// The named groups that --events accepts. Each is small enough to fit a processor's counters
/// at once; multiplexing is not used, because it gives estimates and fails without a PMU.
const std::map<std::string, std::vector<std::string>>& event_groups();

/// Splits a comma-separated list, expands groups and drops repeats.
std::vector<std::string> expand_events(const std::string& list);

/// "7.0.0", or empty in a build without PAPI.
std::string papi_version();

class Counters {
 public:
  /// Starts those of `events` that can be counted here. Never fails for one that cannot.
  Counters(const std::vector<std::string>& events, int threads);
  ~Counters();
  Counters(const Counters&) = delete;
  Counters& operator=(const Counters&) = delete;

  [[nodiscard]] const std::vector<std::string>& requested() const { return requested_; }
  [[nodiscard]] const std::vector<std::string>& running() const { return running_; }

  /// Why a requested event has no trustworthy count; empty if it has one.
  [[nodiscard]] std::string problem(const std::string& event) const;

  /// The running events' counts so far, summed over threads. Call outside parallel loops.
  std::span<const std::int64_t> read();

 private:
  struct ThreadState {
    int event_set = -1;
    int status = 0;  ///< PAPI's code for the first call that failed
    std::vector<long long> counts;
  };

  std::vector<std::string> requested_;
  std::vector<std::string> running_;
  std::map<std::string, std::string> problems_;
  std::vector<ThreadState> threads_;
  std::vector<std::int64_t> sums_;
};

}  // namespace ridgepoint

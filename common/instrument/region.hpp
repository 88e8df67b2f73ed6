// Nested, timed regions. Open them on the main thread, outside parallel loops:
//
//   Region region("pressure");
//   region.declare({.flops = 46 * points, .bytes = 24 * points});
//
// A region inside "step" has the path "step/pressure". Each is also a Kokkos profiling region.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ridgepoint {

class Counters;

/// Useful arithmetic and compulsory memory traffic, as declared beside a kernel.
struct Work {
  double flops = 0;
  double bytes = 0;
};

constexpr Work operator*(const Work& work, double times) {
  return {work.flops * times, work.bytes * times};
}

/// What a region's time is spent on. A region inside one of communication or I/O has that kind too,
/// unless its own comes later in this list. All the time in a `waiting` region counts as waiting
/// for other ranks.
enum class RegionKind { compute, loop, communication, io, waiting };

/// One rank's totals for one path. Every figure includes the regions inside it.
struct RegionTotals {
  std::string path;
  RegionKind kind = RegionKind::compute;
  std::int64_t calls = 0;
  double seconds = 0;
  double wait_seconds = 0;
  double busy_seconds = 0;  ///< but this one is its own: neither waiting, nor in a region inside
  Work work;
  double mpi_bytes = 0;  ///< sent
  double mpi_messages = 0;
  std::vector<std::int64_t> counts;  ///< one for each running counter, summed over threads
};

class Region {
 public:
  using Kind = RegionKind;

  explicit Region(std::string_view name, Kind kind = Kind::compute);
  ~Region();
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;

  void declare(const Work& work) const;
  void declare_message(double bytes) const;

  /// Seconds since this region was opened.
  [[nodiscard]] double elapsed() const;

 private:
  std::size_t node_;
  Kind kind_;
  std::chrono::steady_clock::time_point start_;
};

/// While one exists, time counts as waiting for other ranks in whatever regions are open. It is for
/// collective calls, which would otherwise make ranks that wait look busy.
class Waiting {
 public:
  Waiting() = default;
  ~Waiting();
  Waiting(const Waiting&) = delete;
  Waiting& operator=(const Waiting&) = delete;

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// The path of a region in the timeline.
const std::string& region_path(std::size_t region);

/// Forgets all regions, and counts with `counters` (if not null) from now on. No region may be
/// open, and the counters must outlive every region that is opened before the next reset.
void reset_regions(Counters* counters = nullptr);

/// Every path, parents before their children, in order of first use.
std::vector<RegionTotals> region_totals();

}  // namespace ridgepoint

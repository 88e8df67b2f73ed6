#include "common/parallel/other_load.hpp"

#include <unistd.h>

#include <ctime>
#include <fstream>

#include "common/parallel/topology.hpp"

namespace ridgepoint {
namespace {

// The system itself takes a few percent.
constexpr double least_busy_cores = 0.3;
constexpr double least_busy_share = 0.03;

/// Of all processors, since the machine started. See proc_stat(5). Interrupts are left out, because
/// a run's own messages cause most of them.
double processor_seconds() {
  std::ifstream file("/proc/stat");
  std::string label;
  double user = 0, nice = 0, system = 0, idle = 0, iowait = 0, irq = 0, softirq = 0, steal = 0;
  file >> label >> user >> nice >> system >> idle >> iowait >> irq >> softirq >> steal;
  return (user + nice + system + steal) / static_cast<double>(sysconf(_SC_CLK_TCK));
}

}  // namespace

LoadMeter::LoadMeter(Comm comm)
    : comm_(std::move(comm)),
      node_(comm_.node()),
      others_(seconds_of_others()),
      start_(std::chrono::steady_clock::now()) {}

/// On the node's first rank.
double LoadMeter::seconds_of_others() const {
  comm_.barrier();
  const double own = node_.sum(static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  return node_.is_root() ? processor_seconds() - own : 0;
}

std::optional<OtherLoad> LoadMeter::other_load() const {
  const double others = seconds_of_others() - others_;
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  if (comm_.any(elapsed.count() < shortest_seconds ||
                (node_.is_root() && processor_seconds() == 0)))
    return std::nullopt;
  const double cores = std::max(others / elapsed.count(), 0.0);
  const double limit = std::max(least_busy_cores, least_busy_share * topology().cores);
  return OtherLoad{comm_.max(cores), comm_.any(cores > limit)};
}

}  // namespace ridgepoint

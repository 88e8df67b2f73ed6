#include "common/app/profile.hpp"

#include <algorithm>

#include "common/base/text.hpp"
#include "common/instrument/ideal_clock.hpp"
#include "common/parallel/device.hpp"

namespace ridgepoint {
namespace {

/// Puts `path` after the last path that lies inside its parent.
void insert_in_tree_order(std::vector<std::string>& paths, const std::string& path) {
  const auto slash = path.rfind('/');
  auto place = paths.end();
  if (slash != std::string::npos) {
    const std::string inside = path.substr(0, slash + 1);
    place = std::find_if(std::ranges::find(paths, path.substr(0, slash)) + 1, paths.end(),
                         [&](const std::string& other) { return !other.starts_with(inside); });
  }
  paths.insert(place, path);
}

/// The union of all ranks' paths. In each round, the first rank that knows new ones tells them.
std::vector<std::string> all_paths(const Comm& comm, const std::vector<RegionTotals>& mine) {
  std::vector<std::string> paths;
  for (;;) {
    std::vector<std::string> news;
    for (const RegionTotals& region : mine) {
      if (std::ranges::count(paths, region.path) == 0) news.push_back(region.path);
    }
    const auto teller = comm.first_rank_with(!news.empty());
    if (!teller) return paths;
    std::string text = join(news, "\n");
    comm.broadcast(text, *teller);
    for (const std::string& path : split(text, '\n')) insert_in_tree_order(paths, path);
  }
}

Spread spread(const Comm& comm, double value) {
  Spread result{comm.min(value), comm.sum(value) / comm.size(), comm.max(value)};
  result.mean = std::clamp(result.mean, result.min, result.max);  // against round-off
  return result;
}

std::vector<double> by_rank(const Comm& comm, const RegionTotals& region, double value) {
  if (region.path.find('/') != std::string::npos) return {};
  std::vector<double> values(std::min(comm.size(), most_rank_groups));
  values[comm.rank() * values.size() / comm.size()] = value;
  comm.reduce_in_place(std::span(values), MPI_MAX);
  return values;
}

RegionProfile reduce(const Comm& comm, const RegionTotals& mine) {
  std::array sums{mine.work.flops, mine.work.bytes, mine.mpi_bytes, mine.mpi_messages};
  comm.reduce_in_place(std::span<double>(sums), MPI_SUM);
  const Spread busy = spread(comm, mine.busy_seconds);
  return {.path = mine.path,
          .kind = RegionKind(comm.max(static_cast<int>(mine.kind))),
          .calls = comm.max(mine.calls),
          .seconds = spread(comm, mine.seconds),
          .wait_seconds = spread(comm, mine.wait_seconds),
          .busy_seconds = busy,
          .busiest_rank = comm.first_rank_with(mine.busy_seconds == busy.max).value_or(0),
          .working_by_rank = by_rank(comm, mine, mine.seconds - mine.wait_seconds),
          .flops_by_rank = by_rank(comm, mine, mine.work.flops),
          .work = {sums[0], sums[1]},
          .mpi_bytes = sums[2],
          .mpi_messages = sums[3]};
}

}  // namespace

std::vector<Profile::Event> event_status(const Comm& comm, const Counters& counters) {
  std::vector<Profile::Event> events;
  for (const std::string& name : counters.requested()) {
    std::string problem = counters.problem(name);
    if (const auto rank = comm.first_rank_with(!problem.empty())) comm.broadcast(problem, *rank);
    events.push_back({name, problem});
  }
  return events;
}

Profile gather_profile(const Comm& comm, const Counters& counters) {
  const std::vector<RegionTotals> mine = region_totals();
  const std::vector<std::string>& running = counters.running();
  Profile profile{.events = event_status(comm, counters)};
  for (const std::string& path : all_paths(comm, mine)) {
    const auto found = std::ranges::find(mine, path, &RegionTotals::path);
    RegionTotals totals = found != mine.end() ? *found : RegionTotals{.path = path};
    totals.counts.resize(running.size());
    RegionProfile& region = profile.regions.emplace_back(reduce(comm, totals));
    for (const auto& [name, problem] : profile.events) {
      region.counts.emplace_back();
      if (!problem.empty()) continue;
      const auto slot = std::ranges::find(running, name) - running.begin();
      region.counts.back() = comm.sum(totals.counts[slot]);
    }
  }
  const auto found = std::ranges::find(mine, RegionKind::loop, &RegionTotals::kind);
  const RegionTotals loop = found != mine.end() ? *found : RegionTotals{};
  profile.nodes = gather_nodes(comm, loop.seconds - loop.wait_seconds, loop.wait_seconds);
  if (messages_have_stamps()) profile.ideal_seconds = comm.max(ideal_clock().reading());
  return profile;
}

}  // namespace ridgepoint

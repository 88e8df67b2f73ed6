#include "common/model/sampling.hpp"

#include <chrono>
#include <cmath>

#include "common/parallel/threads.hpp"
#include "common/parallel/topology.hpp"

namespace ridgepoint::model {
namespace {

/// Long beside the start of a parallel loop, and short beside a scheduler's time slice.
constexpr double shortest_sample = 2e-3;

double sample(const Comm& comm, int threads, Index repeats, const RepeatedTask& task) {
  comm.barrier();
  const auto start = std::chrono::steady_clock::now();
  if (threads == 1) {
    task(0, repeats);
  } else {
    parallel_tasks("sample", threads,
                   [&](Index thread) { task(static_cast<int>(thread), repeats); });
  }
  return comm.max(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

}  // namespace

double least_seconds(const Comm& comm, int threads, double budget, const RepeatedTask& task) {
  Index repeats = 1;
  double least = INFINITY;
  for (double spent = 0; spent < budget || std::isinf(least);) {
    const double seconds = sample(comm, threads, repeats, task);
    spent += seconds;
    if (seconds < shortest_sample) {
      repeats *= seconds < shortest_sample / 8 ? 8 : 2;
    } else {
      least = std::min(least, seconds / static_cast<double>(repeats));
    }
  }
  return least;
}

std::vector<LevelSize> level_sizes(int workers) {
  constexpr Index least_in_memory = Index{512} << 20U;
  const Topology& node = topology();
  std::vector<LevelSize> sizes;
  Index inner = 0;
  Index all_caches = 0;
  for (int level = 0; level < 3; ++level) {
    if (node.cache_bytes[level] == 0) continue;
    const Index sharing = std::max<Index>(node.cores_per_cache[level], 1);
    const Index share = node.cache_bytes[level] / std::min<Index>(sharing, workers);
    const Index bytes = level == 0 ? share * 5 / 8 : std::min(8 * inner, share / 2);
    sizes.push_back({fmt::format("L{}", level + 1), std::max(bytes, inner * 3 / 2)});
    inner = share;
    all_caches +=
        node.cache_bytes[level] * std::min<Index>(workers, divide_up(node.cores, sharing));
  }
  sizes.push_back({"memory", std::max(least_in_memory, 8 * all_caches) / workers});
  return sizes;
}

std::vector<int> doubling_up_to(int most) {
  std::vector<int> counts;
  for (int count = 1; count < most; count *= 2) counts.push_back(count);
  counts.push_back(most);
  return counts;
}

}  // namespace ridgepoint::model

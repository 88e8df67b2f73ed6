// Timing of short loops that all workers run at once, each on its own data. The probe and the
// idioms' sweeps share it, so that their figures can be compared.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/base/box.hpp"
#include "common/parallel/comm.hpp"

namespace ridgepoint::model {

using RepeatedTask = std::function<void(int thread, Index repeats)>;

/// Seconds for one repeat on the slowest worker, in the best of the samples that fit into `budget`
/// seconds: whatever disturbs a sample can only lengthen it. `threads` may be 0. Collective.
double least_seconds(const Comm& comm, int threads, double budget, const RepeatedTask& task);

struct LevelSize {
  std::string name;  ///< L1, L2, L3 or memory
  Index bytes;       ///< for each worker: well inside this level, and well beyond the one before
};

/// For the levels that this node has, when so many of its workers are busy.
std::vector<LevelSize> level_sizes(int workers);

/// 1, 2, 4 and so on, and `most`.
std::vector<int> doubling_up_to(int most);

}  // namespace ridgepoint::model

// A run's kernels, each with its measured time and, given a machine file, its bound.
#pragma once

#include <optional>
#include <vector>

#include "common/app/profile.hpp"
#include "common/base/json.hpp"
#include "common/model/machine.hpp"
#include "common/parallel/runtime.hpp"

namespace ridgepoint {

struct KernelReport {
  model::Kernel kernel;
  model::Timing timing;
  int workers = 1;                                  ///< on one node
  std::vector<std::optional<std::int64_t>> counts;  ///< as in its regions; none if it has none
  std::optional<model::Bound> bound;
};

/// Leaves out the kernels that have not run.
std::vector<KernelReport> report_kernels(const std::vector<model::Kernel>& kernels,
                                         const Profile& profile, int ranks,
                                         const Placement& placement,
                                         const std::optional<model::Machine>& machine);

/// As in run.json.
Json to_json(const KernelReport& report, const Profile& profile);

}  // namespace ridgepoint

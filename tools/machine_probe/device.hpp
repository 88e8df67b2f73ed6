// The roofs of a device that has memory of its own. Each rank's device counts as one worker.
#pragma once

#include "common/base/json.hpp"
#include "common/parallel/comm.hpp"

namespace ridgepoint::probe {

/// Takes about `seconds`, and returns the machine file's `topology`, `compute`, `levels` and
/// `summary`. Collective on the ranks of one node.
Json measure_device(const Comm& node, double seconds);

std::string device_summary(const Json& machine);

}  // namespace ridgepoint::probe

// The probe's findings as a machine file, and as a summary for people.
#pragma once

#include <optional>

#include "common/base/json.hpp"
#include "tools/machine_probe/measure.hpp"
#include "tools/machine_probe/messages.hpp"

namespace ridgepoint::probe {

Json machine_file(const Measurements& found, const std::optional<MessageRates>& messages,
                  int nodes);

std::string summary(const Json& machine);

/// From what measure_device() has found.
Json device_file(const Json& found, const std::optional<MessageRates>& messages, int nodes);

}  // namespace ridgepoint::probe

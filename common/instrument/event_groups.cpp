#include <algorithm>

#include "common/base/text.hpp"
#include "common/instrument/counters.hpp"

namespace ridgepoint {

// There is no group of flop presets: they miss vector operations on some processors and are
// absent on others. Regions carry declared flops instead.
const std::map<std::string, std::vector<std::string>>& event_groups() {
  static const std::map<std::string, std::vector<std::string>> groups{
      {"cycles", {"PAPI_TOT_CYC", "PAPI_TOT_INS"}},
      {"cache", {"PAPI_L1_DCM", "PAPI_L2_DCM", "PAPI_L3_TCM"}},
      {"branches", {"PAPI_BR_INS", "PAPI_BR_MSP"}},
      {"software", {"perf::TASK-CLOCK", "perf::PAGE-FAULTS"}},
  };
  return groups;
}

std::vector<std::string> expand_events(const std::string& list) {
  std::vector<std::string> events;
  for (const std::string& item : split(list, ',')) {
    const std::string name(trim(item));
    const auto group = event_groups().find(lower_case(name));
    for (const auto& event : group == event_groups().end() ? std::vector{name} : group->second) {
      if (!event.empty() && std::ranges::count(events, event) == 0) events.push_back(event);
    }
  }
  return events;
}

}  // namespace ridgepoint

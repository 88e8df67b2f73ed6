#include "miniapps/pvfmm_vlist/scaling.hpp"

namespace ridgepoint::fmm {

std::vector<std::string> grow(const deck::Node& deck, Index factor) {
  if (!deck.has("particles") || !deck["particles"].has("count"))
    throw deck["particles"].error("--grow needs particles from a distribution, with a count");
  std::vector<std::string> settings;
  for (const char* set : {"particles", "targets"}) {
    if (!deck.has(set) || !deck[set].has("count")) continue;
    const Index count = deck[set]["count"].integer(0, (Index{1} << 62U) / factor);
    settings.push_back(fmt::format("{}.count={}", set, count * factor));
  }
  return settings;
}

}  // namespace ridgepoint::fmm

#include "common/app/scaling.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <map>

#include "common/base/json.hpp"

namespace ridgepoint {

void RankLoad::add_round(const std::vector<Index>& messages, double item_bytes, double times,
                         double overlap) {
  Round round{.times = times, .messages = std::ssize(messages), .overlap = overlap};
  for (const Index items : messages) {
    const Index bytes = std::llround(static_cast<double>(items) * item_bytes);
    round.bytes += bytes;
    round.longest = std::max(round.longest, bytes);
  }
  if (!messages.empty() && times > 0) rounds.push_back(round);
}

Decomposition cut_cube(double items, int ranks, bool periodic) {
  const Index3 parts = growth({1, 1, 1}, ranks);
  Decomposition cube{.parts = parts};
  for (int axis = 0; axis < 3; ++axis) {
    const Index side = std::llround(std::cbrt(items) / static_cast<double>(parts[axis]));
    cube.points[axis] = std::max<Index>(side, 1) * parts[axis];
    cube.periodic[axis] = periodic && parts[axis] > 1;
  }
  return cube;
}

std::string loads_as_json(const std::string& app, int ranks, const Loads& loads) {
  std::map<RankLoad, int> counts;
  for (int rank = 0; rank < ranks; ++rank) ++counts[loads(rank)];
  Json rows = Json::array();
  for (const auto& [load, count] : counts) {
    Json rounds = Json::array();
    double messages = 0;
    double bytes = 0;
    for (const Round& round : load.rounds) {
      messages += round.times * static_cast<double>(round.messages);
      bytes += round.times * static_cast<double>(round.bytes);
      rounds.push_back({{"times", round.times},
                        {"bytes", round.bytes},
                        {"longest", round.longest},
                        {"overlap", round.overlap}});
    }
    rows.push_back({{"ranks", count},
                    {"work", load.work},
                    {"relative_cost", load.relative_cost},
                    {"messages", messages},
                    {"bytes", bytes},
                    {"rounds", rounds},
                    {"reductions", load.reductions},
                    {"estimated", load.is_estimate}});
  }
  return Json{{"format", 1}, {"app", app}, {"ranks", ranks}, {"loads", rows}}.dump() + "\n";
}

Index3 growth(const Index3& extents, Index factor, int axes) {
  std::vector<Index> primes;
  for (Index prime = 2; factor > 1; ++prime) {
    for (; factor % prime == 0; factor /= prime) primes.push_back(prime);
  }
  Index3 factors{1, 1, 1};
  std::ranges::reverse(primes);
  for (const Index prime : primes) {
    int shortest = axes - 1;
    for (int axis = axes - 2; axis >= 0; --axis) {
      if (extents[axis] * factors[axis] < extents[shortest] * factors[shortest]) shortest = axis;
    }
    factors[shortest] *= prime;
  }
  return factors;
}

std::string grown_setting(const std::string& key, const Point& values, const Index3& factors) {
  return fmt::format("{}=[{},{},{}]", key, values[0] * factors[0], values[1] * factors[1],
                     values[2] * factors[2]);
}

std::string grown_setting(const std::string& key, const Index3& values, const Index3& factors) {
  return fmt::format("{}=[{},{},{}]", key, values[0] * factors[0], values[1] * factors[1],
                     values[2] * factors[2]);
}

}  // namespace ridgepoint

// What a miniapp says for scaling studies: how its problem grows, and what each rank would do.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/parallel/decomposition.hpp"

namespace ridgepoint {

/// Messages that a rank sends together, and whose counterparts it then waits for.
struct Round {
  double times = 1;  ///< in a step
  Index messages = 0;
  Index bytes = 0;
  Index longest = 0;   ///< the bytes of one of them
  double overlap = 0;  ///< the share of a step's computation that is done while they travel

  auto operator<=>(const Round&) const = default;
};

/// Of one rank in one step.
struct RankLoad {
  double work = 0;  ///< in the units of the figure of merit
  /// The time of a unit of its work, relative to that in a large subdomain.
  double relative_cost = 1;
  std::vector<Round> rounds;
  double reductions = 0;     ///< short ones, over all ranks
  bool is_estimate = false;  ///< the partition and the messages are not those of the real code

  /// From the items in each message.
  void add_round(const std::vector<Index>& messages, double item_bytes, double times = 1,
                 double overlap = 0);

  auto operator<=>(const RankLoad&) const = default;
};

/// For an estimate: so many items as a cube, cut evenly among the ranks.
Decomposition cut_cube(double items, int ranks, bool periodic);

using Loads = std::function<RankLoad(int rank)>;

/// The text of --dry-run --loads: JSON, in which ranks with equal loads share a row.
std::string loads_as_json(const std::string& app, int ranks, const Loads& loads);

/// Whole factors along the first `axes` whose product is `factor`, and which keep a box of these
/// extents close to a cube.
Index3 growth(const Index3& extents, Index factor, int axes = 3);

/// A setting, as for --set, of `values` times `factors`.
std::string grown_setting(const std::string& key, const Point& values, const Index3& factors);
std::string grown_setting(const std::string& key, const Index3& values, const Index3& factors);

}  // namespace ridgepoint

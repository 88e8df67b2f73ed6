// What a miniapp says for scaling studies: how its problem grows, and what each rank would do.
#pragma once

#include <functional>
#include <string>

#include "common/base/box.hpp"

namespace ridgepoint {

/// Of one rank in one step.
struct RankLoad {
  double work = 0;  ///< in the units of the figure of merit
  Index messages = 0;
  Index bytes = 0;

  auto operator<=>(const RankLoad&) const = default;
};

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

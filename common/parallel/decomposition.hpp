// A grid cut into one box for each rank. Plain arithmetic: it runs without MPI, and any rank can
// work out any other's box without storing anything that grows with the job.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint {

struct Decomposition {
  Index3 points{};
  Index3 parts{1, 1, 1};
  std::array<bool, 3> periodic{};

  // Without these two, extents differ by at most one point, and rank 0 has the largest.
  Index3 unit{1, 1, 1};  ///< every cut lies at a multiple of this
  /// On each axis, the points by which the first and the last part are shorter than the others.
  std::array<std::array<Index, 2>, 3> end_relief{};

  [[nodiscard]] int ranks() const { return static_cast<int>(box_of(parts).size()); }

  /// Ranks run through x first, then y, then z.
  [[nodiscard]] Index3 coordinates(int rank) const { return box_of(parts).point(rank); }

  /// Where a part begins on an axis. The last one ends at edge(axis, parts[axis]).
  [[nodiscard]] Index edge(int axis, Index part) const;

  [[nodiscard]] Box box(int rank) const;

  // The extremes of the extents on each axis.
  [[nodiscard]] Index3 smallest() const;
  [[nodiscard]] Index3 largest() const;

  [[nodiscard]] int owner(const Index3& point) const;

  /// The rank one step away in `direction` (-1, 0 or 1 on each axis), if there is one.
  [[nodiscard]] std::optional<int> neighbour(int rank, const Index3& direction) const;

  /// The first axis that is cut into parts of fewer than `thinnest` points.
  [[nodiscard]] std::optional<int> axis_thinner_than(Index thinnest) const;
};

/// Every way to arrange so many ranks on three axes, from the fewest cuts across x to the most.
std::vector<Index3> rank_grids(int ranks);

/// The parts that give a rank the least surface to exchange, among those that leave at least
/// `thinnest` points on every axis that is cut.
std::optional<Index3> choose_parts(const Index3& points, int ranks, Index thinnest);

}  // namespace ridgepoint

#include "common/parallel/decomposition.hpp"

#include <limits>

namespace ridgepoint {
namespace {

std::vector<Index> divisors(Index number) {
  std::vector<Index> found;
  for (Index d = 1; d * d <= number; ++d) {
    if (number % d != 0) continue;
    found.push_back(d);
    if (d * d != number) found.push_back(number / d);
  }
  std::ranges::sort(found);
  return found;
}

Index surface(const Decomposition& decomposition) {
  const Box largest = decomposition.box(0);
  Index points = 0;
  for (int axis = 0; axis < 3; ++axis)
    points += std::min<Index>(decomposition.parts[axis] - 1, 2) * largest.with(axis, 0, 1).size();
  return points;
}

template <class Pick>
Index3 extreme_extents(const Decomposition& cut, Pick pick) {
  Index3 extents = cut.box(0).extents();
  for (int axis = 0; axis < 3; ++axis) {
    for (Index part = 1; part < cut.parts[axis]; ++part)
      extents[axis] = pick(extents[axis], cut.edge(axis, part + 1) - cut.edge(axis, part));
  }
  return extents;
}

}  // namespace

Index Decomposition::edge(int axis, Index part) const {
  if (part == 0 || part == parts[axis]) return part == 0 ? 0 : points[axis];
  const auto [low, high] = end_relief[axis];
  const Index even = part_begin(points[axis] + low + high, parts[axis], part) - low;
  return std::min(round_down(std::max<Index>(even, 0) + unit[axis] / 2, unit[axis]), points[axis]);
}

Box Decomposition::box(int rank) const {
  const Index3 at = coordinates(rank);
  Box own;
  for (int axis = 0; axis < 3; ++axis)
    own = own.with(axis, edge(axis, at[axis]), edge(axis, at[axis] + 1));
  return own;
}

Index3 Decomposition::smallest() const {
  return extreme_extents(*this, [](Index a, Index b) { return std::min(a, b); });
}

Index3 Decomposition::largest() const {
  return extreme_extents(*this, [](Index a, Index b) { return std::max(a, b); });
}

int Decomposition::owner(const Index3& point) const {
  Index3 at{};
  for (int axis = 0; axis < 3; ++axis) {
    for (Index past = parts[axis]; past - at[axis] > 1;) {
      const Index middle = (at[axis] + past) / 2;
      (edge(axis, middle) <= point[axis] ? at[axis] : past) = middle;
    }
  }
  return static_cast<int>(box_of(parts).offset(at));
}

std::optional<int> Decomposition::neighbour(int rank, const Index3& direction) const {
  Index3 at = coordinates(rank);
  for (int axis = 0; axis < 3; ++axis) {
    at[axis] += direction[axis];
    if (periodic[axis]) at[axis] = (at[axis] + parts[axis]) % parts[axis];
  }
  if (!box_of(parts).contains(at)) return std::nullopt;
  return static_cast<int>(box_of(parts).offset(at));
}

std::optional<int> Decomposition::axis_thinner_than(Index thinnest) const {
  const Index3 extents = smallest();
  for (int axis = 0; axis < 3; ++axis) {
    if (parts[axis] > 1 && extents[axis] < thinnest) return axis;
  }
  return std::nullopt;
}

std::vector<Index3> rank_grids(int ranks) {
  std::vector<Index3> grids;
  for (const Index x : divisors(ranks)) {
    for (const Index y : divisors(ranks / x)) grids.push_back({x, y, ranks / x / y});
  }
  return grids;
}

std::optional<Index3> choose_parts(const Index3& points, int ranks, Index thinnest) {
  std::optional<Index3> best;
  Index least = std::numeric_limits<Index>::max();
  // A tie goes to the first, which has the longest rows.
  for (const Index3& parts : rank_grids(ranks)) {
    const Decomposition candidate{points, parts};
    if (surface(candidate) >= least || candidate.axis_thinner_than(thinnest)) continue;
    least = surface(candidate);
    best = parts;
  }
  return best;
}

}  // namespace ridgepoint

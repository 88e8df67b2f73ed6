#include "common/parallel/decomposition.hpp"

#include <limits>
#include <vector>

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

double exchange_cost(const Decomposition& decomposition, const Point& face_cost) {
  const Box largest = decomposition.box(0);
  double cost = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const Index faces = std::min<Index>(decomposition.parts[axis] - 1, 2);
    cost += face_cost[axis] * static_cast<double>(faces * largest.with(axis, 0, 1).size());
  }
  return cost;
}

}  // namespace

Box Decomposition::box(int rank) const {
  const Index3 at = coordinates(rank);
  return box_of(points).part(0, parts[0], at[0]).part(1, parts[1], at[1]).part(2, parts[2], at[2]);
}

int Decomposition::owner(const Index3& point) const {
  Index3 at{};
  for (int axis = 0; axis < 3; ++axis) {
    const Index small = points[axis] / parts[axis];
    const Index large_parts = points[axis] % parts[axis];
    const Index in_large_parts = large_parts * (small + 1);
    at[axis] = point[axis] < in_large_parts ? point[axis] / (small + 1)
                                            : large_parts + (point[axis] - in_large_parts) / small;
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
  for (int axis = 0; axis < 3; ++axis) {
    if (parts[axis] > 1 && points[axis] / parts[axis] < thinnest) return axis;
  }
  return std::nullopt;
}

std::optional<Index3> choose_parts(const Index3& points, int ranks, Index thinnest,
                                   const Point& face_cost) {
  std::optional<Index3> best;
  double least_cost = std::numeric_limits<double>::infinity();
  // A tie goes to the first, which has the fewest cuts across x and so the longest rows.
  for (const Index x : divisors(ranks)) {
    for (const Index y : divisors(ranks / x)) {
      const Decomposition candidate{points, {x, y, ranks / x / y}};
      if (candidate.axis_thinner_than(thinnest)) continue;
      const double cost = exchange_cost(candidate, face_cost);
      if (cost < least_cost) {
        least_cost = cost;
        best = candidate.parts;
      }
    }
  }
  return best;
}

}  // namespace ridgepoint

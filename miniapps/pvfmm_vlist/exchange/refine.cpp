#include "miniapps/pvfmm_vlist/exchange/refine.hpp"

#include <set>

#include "common/parallel/sparse_exchange.hpp"

namespace ridgepoint::fmm {
namespace {

using Particles = std::span<const Particle>;
using SplitBoxes = std::array<std::set<Octant>, deepest_level + 1>;  // by level

/// Goes down the tree in Morton order, for as long as `descend(box, its particles)` holds.
template <class Descend>
void walk(const Octant& box, Particles particles, const Descend& descend) {
  if (particles.empty() || !descend(box, particles)) return;
  for (int c = 0; c < 8; ++c) walk(box.child(c), inside(box.child(c), particles), descend);
}

/// The boxes of the level above that touch one of `boxes`, by their owners.
Messages<Octant> touched_above(const std::set<Octant>& boxes, const Tiling& tiling,
                               const Ownership& ownership) {
  std::set<Octant> touched;
  for (const Octant& box : boxes) {
    const Index3 corner = child_corner(box.place_in_parent());
    for (int axes = 0; axes < 8; ++axes) {
      Index3 step = child_corner(axes);
      for (int axis = 0; axis < 3; ++axis) step[axis] *= 2 * corner[axis] - 1;
      if (const auto other = tiling.colleague(box.parent(), step)) touched.insert(other->box);
    }
  }
  return ownership.by_owner(touched);
}

}  // namespace

std::vector<BoxRecord> balanced_leaves(const Comm& comm, const Tiling& tiling,
                                       const Ownership& ownership, Particles particles,
                                       Index max_per_leaf) {
  SplitBoxes split;
  int deepest = 0;
  walk(Octant(), particles, [&](const Octant& box, Particles own) {
    // The sort has cut no box with few particles, so one that is not private has many.
    const bool crowded = std::ssize(own) > max_per_leaf || !ownership.is_private(box);
    if (!(crowded || tiling.must_split(box)) || box.level() == deepest_level) return false;
    split[box.level()].insert(box);
    deepest = std::max(deepest, box.level());
    return true;
  });

  // A split asks only for splits on the level above, so one pass upwards settles all.
  for (int level = comm.max(deepest); level > 0; --level) {
    for (const Octant& box :
         joined(sparse_exchange(comm, touched_above(split[level], tiling, ownership)))) {
      if (!inside(box, particles).empty()) split[level - 1].insert(box);
    }
  }

  std::vector<BoxRecord> leaves;
  walk(Octant(), particles, [&](const Octant& box, Particles own) {
    if (split[box.level()].contains(box)) return true;
    leaves.push_back({box, std::ranges::count_if(own, &Particle::is_source),
                      std::ranges::count_if(own, &Particle::is_target), true});
    return false;
  });
  return leaves;
}

}  // namespace ridgepoint::fmm

// How large the deck's mesh will be, found in a moment from a random sample of its boxes.
#pragma once

#include "miniapps/dg_octree/forest/octant.hpp"
#include "miniapps/dg_octree/setup/problem.hpp"

namespace ridgepoint::dg {

struct MeshEstimate {
  double elements = 0;         ///< on all ranks, before the forest is balanced
  std::vector<Octant> sample;  ///< a few of this rank's smallest and largest elements
};

/// Stops once there are more than `most` elements. Collective.
MeshEstimate estimate_mesh(const Problem& problem, double most);

/// The stable step of those `elements`, if each were refined `skipped` more times. Collective.
double stable_step(const Problem& problem, std::span<const Octant> elements, int skipped = 0);

}  // namespace ridgepoint::dg

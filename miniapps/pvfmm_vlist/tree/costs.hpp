// A model of what each kind of interaction costs, and the two choices that rest on it: the leaf
// size and the partition. It is no measurement, so that a deck gives the same tree everywhere.
#pragma once

#include <span>
#include <vector>

#include "miniapps/pvfmm_vlist/kernels/quantity.hpp"
#include "miniapps/pvfmm_vlist/tree/lists.hpp"

namespace ridgepoint::fmm {

/// In flops of the V-list's product, for the `tuned` variant.
struct Costs {
  Costs(Quantity quantity, int order);

  double surface_points;
  double direct_pair;
  double m2l_pair;
  double box;  ///< its transforms, translations and solves
};

/// The most particles in a leaf: a box with more is cheaper split.
Index best_leaf_size(const Costs& costs);

/// For each of the rank's leaves, with the work of the boxes that it is the first leaf of.
std::vector<double> leaf_work(const Octree& tree, const Lists& lists, const Costs& costs);

/// The rank for each of some consecutive leaves, which follow others with the work `before`.
std::vector<int> ranks_by_work(std::span<const double> work, double before, double total,
                               int ranks);

}  // namespace ridgepoint::fmm

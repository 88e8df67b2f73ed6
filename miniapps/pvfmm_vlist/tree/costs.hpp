// A model of what each kind of interaction costs, and the choices that rest on it: the size of the
// leaves and the partition. It is no measurement, so that a deck gives the same tree everywhere.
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
  double box;   ///< its transforms, translations and solves
  double cell;  ///< of a periodic brick: its share of the far images
};

/// The most particles in a leaf: a box with more is cheaper split.
Index best_leaf_size(const Costs& costs);

/// Each level has eight times the boxes of the one above, so the best number of leaves usually lies
/// between two levels. This is how many should span the longest of the points' `extents`, if they
/// filled that brick evenly.
Index best_boxes_across(Point extents, Index particles, const Costs& costs);

/// The same for a periodic brick: the grid of nearly cubic cells that gives the cheapest tree. It
/// is bad input if the brick would need too many.
Index3 best_cells(const Point& period, Index particles, Index max_per_leaf, const Costs& costs);

/// For each of the rank's leaves, with the work of the boxes that it is the first leaf of.
std::vector<double> leaf_work(const Octree& tree, const Lists& lists, const Costs& costs);

/// The rank for each of some consecutive leaves, which follow others with the work `before`.
std::vector<int> ranks_by_work(std::span<const double> work, double before, double total,
                               int ranks);

}  // namespace ridgepoint::fmm

// A run in words and figures, for the summary and the record.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/pvfmm_vlist/problem.hpp"

namespace ridgepoint::fmm {

/// Of all ranks.
struct TreeFigures {
  Index boxes = 0;
  Index leaves = 0;
  Index depth = 0;
  Index fullest_leaf = 0;
  Index m2l_pairs = 0;
  Index direct_pairs = 0;
  Index most_particles_a_rank = 0;  ///< sources, with those of other ranks that it needs
  Index most_boxes_a_rank = 0;
};

/// Collective.
TreeFigures tree_figures(const Domain& domain);

Description describe_input(const Config& config, const Method& method, Index sources,
                           Index targets);
void add_tree(const TreeFigures& tree, Outcome& outcome);

// Collective.

/// Half the sum of each density times its field, for a molecule also in chemists' units.
void add_energy(const Problem& problem, std::span<const double> fields, Outcome& outcome);

/// The net charge or force in a periodic box, which a uniform background balances.
void add_background(const Problem& problem, Outcome& outcome);

}  // namespace ridgepoint::fmm

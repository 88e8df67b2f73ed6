// All that stays the same through a run.
#pragma once

#include "common/app/job.hpp"
#include "miniapps/dg_octree/forest/trees.hpp"
#include "miniapps/dg_octree/setup/basis.hpp"

namespace ridgepoint::dg {

struct Problem {
  Comm comm;
  Config config;
  Trees trees;
  Basis basis{config.degree};
  Sizes sizes = sizes_of(config.equation);
  std::vector<TreePoint> sources;
  std::vector<TreePoint> receivers;
  std::vector<std::shared_ptr<GridWindow>> windows;  ///< of the quantities from files

  /// The numbers in an element's state.
  [[nodiscard]] Index element_size() const { return basis.nodes() * sizes.unknowns; }
};

/// From the deck and the mesh file. Collective.
Problem read_problem(Job& job);

}  // namespace ridgepoint::dg

// The V-lists as batches for the product kernels.
//
// A box's spectrum is ten times as large as its densities. So a source group is transformed just
// before the first batch that needs it, and gives up its slot after the last.
#pragma once

#include <vector>

#include "miniapps/pvfmm_vlist/kernels/variant.hpp"
#include "miniapps/pvfmm_vlist/tree/lists.hpp"

namespace ridgepoint::fmm {

struct Step {
  struct Source {
    NodeId parent;
    Index slot;
    bool in_a_link;  ///< so that its empty boxes have to be zero
  };

  std::vector<Source> to_transform;
  std::vector<NodeId> parents;  ///< of the batch's groups
  Batch batch;
  Index products = 0;  ///< one for each M2L pair, unless the kernel needs fewer
  Index boxes = 0;     ///< that the batch reads or writes
};

struct VListPlan {
  std::vector<Step> steps;
  Index slots = 0;
};

/// `block` is the number of target groups in a batch.
VListPlan make_plan(const Octree& tree, const Lists& lists, const SpectrumLayout& layout,
                    Terms terms, Index block);

}  // namespace ridgepoint::fmm

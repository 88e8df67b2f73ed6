// Who acts on whom. For a box B with targets, and in a 2:1 tree:
//
//   U  leaves that touch the leaf B, and B itself              particles to particles
//   V  children of its parent's colleagues that do not touch B  multipole to local (M2L)
//   W  children of the leaf B's colleagues that do not touch B  multipole to particles
//   X  leaves among its parent's colleagues that do not touch B particles to local
//
// A W or X interaction joins U where both boxes are leaves, and the particles that a surface would
// stand for are fewer than its points.
#pragma once

#include <vector>

#include "miniapps/pvfmm_vlist/tree/octree.hpp"
#include "miniapps/pvfmm_vlist/tree/tiling.hpp"

namespace ridgepoint::fmm {

/// The V-lists of up to eight siblings.
struct Family {
  struct Colleague {
    NodeId node;
    int direction;
  };

  NodeId parent;
  std::vector<Colleague> colleagues;  ///< those with a child that is in one of the lists
};

/// A box in a U-, W- or X-list. In a periodic brick, it may act from a copy of the brick.
struct Neighbour {
  NodeId node;
  int image = no_step;
};

/// For the boxes that this rank owns. Each list names only boxes with sources.
struct Lists {
  // By target node.
  std::vector<std::vector<Neighbour>> u;
  std::vector<std::vector<Neighbour>> w;
  std::vector<std::vector<Neighbour>> x;
  std::vector<int> v_length;

  std::vector<Family> families;  ///< by level, and then in Morton order

  [[nodiscard]] Index m2l_pairs() const;
};

Lists make_lists(const Octree& tree, const Tiling& tiling, Index surface_points);

/// The V-list of one box of the family.
std::vector<NodeId> v_list(const Octree& tree, const Family& family, int child);

}  // namespace ridgepoint::fmm

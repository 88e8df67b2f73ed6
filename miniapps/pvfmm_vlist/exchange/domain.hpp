// A rank's part of the problem's geometry: its tree, lists and particles, and the routes by which
// values travel. It holds no densities, and so serves any number of evaluations.
#pragma once

#include <optional>
#include <vector>

#include "common/parallel/route.hpp"
#include "miniapps/pvfmm_vlist/exchange/ownership.hpp"
#include "miniapps/pvfmm_vlist/solver/method.hpp"
#include "miniapps/pvfmm_vlist/tree/costs.hpp"
#include "miniapps/pvfmm_vlist/tree/cube.hpp"

namespace ridgepoint::fmm {

/// Any rank may bring any points, or none.
struct Points {
  std::span<const Point> sources;
  std::optional<std::span<const Point>> targets;  ///< on all ranks, or on none for the sources
};

/// The least and the greatest coordinates of all points. Collective.
std::array<Point, 2> bounds_of(const Comm& comm, const Points& points);

/// Boxes of one level that this rank owns.
struct Stage {
  int level;
  std::vector<NodeId> boxes;
};

/// Boxes of which other ranks hold a part.
struct SharedStage : Stage {
  Route children;  ///< brings their children that others own
  Route parents;   ///< takes them to those children's owners
};

struct Domain {
  Comm comm;
  Cube cube;
  Octree tree;
  Lists lists;

  // In the tree's order and unit. Sources of other ranks' leaves follow this rank's own.
  std::vector<Point> sources;
  std::vector<Point> targets;
  std::vector<Index> first_source;  ///< by node, for leaves
  std::vector<Index> first_target;
  Index targets_brought;
  bool targets_are_sources;

  // From the coarsest level with expansions.
  std::vector<Stage> private_stages;
  std::vector<SharedStage> shared_stages;

  Route into_tree;         ///< sources, from the caller's order
  Route out_of_tree;       ///< targets, to the caller's order
  Route ghost_leaves;      ///< nodes in U and X
  Route ghost_multipoles;  ///< nodes in V and W

  [[nodiscard]] bool has_expansions(const Node& node) const {
    return node.octant.level() >= cube.tiling().top();
  }

  /// The box that hands this one its local expansion, or no_node.
  [[nodiscard]] NodeId inherits_from(const Node& node) const {
    return node.octant.level() > cube.tiling().top() && node.targets > 0 ? node.parent : no_node;
  }

  /// A leaf's part of an array with `width` values for each source.
  [[nodiscard]] Run sources_of_leaf(Index id, Index width) const {
    return {first_source[id] * width, tree.nodes()[id].sources * width};
  }
};

/// There must be a source on some rank. Collective.
Domain make_domain(const Comm& comm, const Points& points, const Method& method,
                   int group_size = ranks_in_a_group);

}  // namespace ridgepoint::fmm

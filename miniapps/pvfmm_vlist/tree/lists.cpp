#include "miniapps/pvfmm_vlist/tree/lists.hpp"

#include <numeric>

#include "common/parallel/threads.hpp"

namespace ridgepoint::fmm {
namespace {

/// Whether child `c` of a box touches the box's colleague in that direction.
bool touches_colleague(int c, int direction) { return distant_children[direction][c] != 0xFF; }

/// From child `c` of a box to child `other` of its colleague in that direction, which touch.
int direction_between(int c, int direction, int other) {
  int result = 0;
  for (int axis = 2; axis >= 0; --axis) {
    result = 3 * result + static_cast<int>(2 * direction_step(direction)[axis] +
                                           child_corner(other)[axis] - child_corner(c)[axis] + 1);
  }
  return result;
}

/// Fills the lists of one family's children, which no other family touches.
class ListMaker {
 public:
  ListMaker(const Octree& tree, const Tiling& tiling, Index surface_points, Lists& lists)
      : tree_(tree), tiling_(tiling), surface_points_(surface_points), lists_(lists) {}

  void operator()(Family& family) const {
    const Node& parent = tree_[family.parent];
    for (int direction = 0; direction < 27; ++direction) {
      const auto other = tiling_.colleague(parent.octant, direction_step(direction));
      if (!other) continue;
      const Neighbour colleague{tree_.find(other->box), other->image};
      if (colleague.node == no_node || tree_[colleague.node].sources == 0) continue;
      int pairs = 0;
      for_each_bit(parent.with_own_targets, [&](int c) {
        if (tree_[colleague.node].is_leaf) {
          add_coarse_leaf(parent.children[c], colleague, touches_colleague(c, direction));
        } else {
          pairs += add_cousins(parent.children[c], colleague, direction);
        }
      });
      if (pairs > 0) family.colleagues.push_back({colleague.node, direction});
    }
  }

 private:
  void add_coarse_leaf(NodeId target, Neighbour leaf, bool touches) const {
    const Node& node = tree_[target];
    if (node.is_leaf && (touches || node.targets <= surface_points_)) {
      lists_.u[target].push_back(leaf);
    } else if (!touches) {
      lists_.x[target].push_back(leaf);
    }
  }

  /// Returns how many of them are in the V-list.
  [[nodiscard]] int add_cousins(NodeId target, Neighbour uncle, int direction) const {
    const Node& colleague = tree_[uncle.node];
    const int c = tree_[target].octant.place_in_parent();
    const unsigned distant = colleague.with_sources & distant_children[direction][c];
    lists_.v_length[target] += std::popcount(distant);
    if (tree_[target].is_leaf) {
      for_each_bit(colleague.with_sources & ~distant, [&](int other) {
        add_neighbour(target, {colleague.children[other], uncle.image},
                      direction_between(c, direction, other));
      });
    }
    return std::popcount(distant);
  }

  void add_neighbour(NodeId leaf, Neighbour neighbour, int direction) const {
    const Node& node = tree_[neighbour.node];
    if (node.is_leaf) lists_.u[leaf].push_back(neighbour);
    for_each_bit(node.with_sources, [&](int c) {
      const Node& child = tree_[node.children[c]];
      const bool direct = touches_colleague(c, 26 - direction) ||
                          (child.is_leaf && child.sources <= surface_points_);
      (direct ? lists_.u : lists_.w)[leaf].push_back({node.children[c], neighbour.image});
    });
  }

  const Octree& tree_;
  const Tiling& tiling_;
  Index surface_points_;
  Lists& lists_;
};

}  // namespace

Index Lists::m2l_pairs() const { return std::reduce(v_length.begin(), v_length.end(), Index{0}); }

Lists make_lists(const Octree& tree, const Tiling& tiling, Index surface_points) {
  const std::vector<std::vector<Neighbour>> none(tree.size());
  Lists lists{.u = none, .w = none, .x = none, .v_length = std::vector<int>(tree.size())};
  for (NodeId id = 0; id < tree.size(); ++id) {
    if (tree[id].with_own_targets != 0) lists.families.push_back({.parent = id});
    if (tree[id].is_leaf && tree[id].octant == Octant()) lists.u[id] = {{id}};
  }
  const ListMaker fill(tree, tiling, surface_points, lists);
  parallel_queue("lists", std::ssize(lists.families),
                 [&](Index n, int /*worker*/) { fill(lists.families[n]); });
  std::erase_if(lists.families, [](const Family& family) { return family.colleagues.empty(); });
  return lists;
}

std::vector<NodeId> v_list(const Octree& tree, const Family& family, int child) {
  std::vector<NodeId> list;
  for (const auto& [id, direction] : family.colleagues) {
    const Node& colleague = tree[id];
    for_each_bit(colleague.with_sources & distant_children[direction][child],
                 [&](int other) { list.push_back(colleague.children[other]); });
  }
  return list;
}

}  // namespace ridgepoint::fmm

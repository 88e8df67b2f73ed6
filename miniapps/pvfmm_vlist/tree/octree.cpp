#include "miniapps/pvfmm_vlist/tree/octree.hpp"

#include <algorithm>

namespace ridgepoint::fmm {

Octree::Octree(std::span<const BoxRecord> own, std::span<const BoxRecord> others) {
  nodes_.reserve(own.size() + others.size());
  for (const BoxRecord& box : own) nodes_.push_back({box, true});
  for (const BoxRecord& box : others) nodes_.push_back({box, false});
  std::ranges::sort(nodes_, {}, &Node::octant);

  for (NodeId id = 0; id < size(); ++id) {
    Node& node = nodes_[id];
    if (node.owned && node.is_leaf) leaves_.push_back(id);
    node.parent = find(node.octant.parent());
    if (node.parent == no_node) continue;
    Node& parent = nodes_[node.parent];
    const int place = node.octant.place_in_parent();
    parent.children[place] = id;
    if (node.sources > 0) parent.with_sources |= 1U << place;
    if (node.has_own_targets()) parent.with_own_targets |= 1U << place;
  }
  std::ranges::sort(leaves_, {}, [&](NodeId id) { return nodes_[id].octant.first_key(); });
}

NodeId Octree::find(const Octant& octant) const {
  const auto found = std::ranges::lower_bound(nodes_, octant, {}, &Node::octant);
  if (found == nodes_.end() || found->octant != octant) return no_node;
  return static_cast<NodeId>(found - nodes_.begin());
}

}  // namespace ridgepoint::fmm

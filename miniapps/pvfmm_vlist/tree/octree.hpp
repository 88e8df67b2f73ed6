// A rank's locally essential tree: its own boxes, and the others that its interactions name. Empty
// boxes are left out.
#pragma once

#include <span>
#include <vector>

#include "miniapps/pvfmm_vlist/tree/octant.hpp"

namespace ridgepoint::fmm {

/// What ranks tell each other about a box. It counts the particles of all ranks.
struct BoxRecord {
  Octant octant;
  Index sources = 0;
  Index targets = 0;
  bool is_leaf = false;
};

/// A box's place in Octree::nodes().
using NodeId = std::int32_t;
inline constexpr NodeId no_node = -1;

struct Node : BoxRecord {
  bool owned = false;
  NodeId parent = no_node;
  std::array<NodeId, 8> children{no_node, no_node, no_node, no_node,
                                 no_node, no_node, no_node, no_node};
  // Children, as bits.
  std::uint8_t with_sources = 0;
  std::uint8_t with_own_targets = 0;

  [[nodiscard]] bool has_own_targets() const { return owned && targets > 0; }
};

class Octree {
 public:
  Octree(std::span<const BoxRecord> own, std::span<const BoxRecord> others);

  /// By level, and then in Morton order.
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  [[nodiscard]] NodeId size() const { return static_cast<NodeId>(nodes_.size()); }
  [[nodiscard]] const Node& operator[](NodeId id) const { return nodes_[id]; }
  [[nodiscard]] NodeId find(const Octant& octant) const;

  /// This rank's own, in Morton order.
  [[nodiscard]] const std::vector<NodeId>& leaves() const { return leaves_; }

 private:
  std::vector<Node> nodes_;
  std::vector<NodeId> leaves_;
};

}  // namespace ridgepoint::fmm

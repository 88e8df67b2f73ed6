// A rank's tree, lists and particles as flat arrays on the device.
#pragma once

#include "miniapps/pvfmm_vlist/solver/passes.hpp"

namespace ridgepoint::fmm {

struct DeviceNode {
  Centre centre;
  double width;
  Index first_source, sources;  ///< 0 of them unless it is a leaf
  Index first_target, targets;
  NodeId inherits_from;            ///< its parent, if that has a local expansion for it
  std::array<NodeId, 8> children;  ///< those with sources
  bool has_expansions;
};

/// A list of nodes for each node.
struct DeviceLists {
  DeviceView<Index> starts;
  DeviceView<Neighbour> nodes;
  DeviceView<Point> shifts;  ///< by image

  /// Calls `visit(node, shift)`.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each(NodeId id, Visit visit) const {
    for (Index n = starts(id); n < starts(id + 1); ++n)
      visit(nodes(n).node, shifts(nodes(n).image));
  }
};

struct DeviceTree {
  DeviceTree(const Domain& domain, const State& state, int order);

  DeviceView<DeviceNode> nodes;
  DeviceView<NodeId> leaves;  ///< this rank's own
  DeviceLists u, w, x;
  DeviceView<const Point> sources;
  DeviceView<const Point> targets;

  // For a box of width 1, about its centre.
  DeviceView<Point> inner;
  DeviceView<Point> outer;

  Index expansion_size;
  DeviceView<double> densities, fields, multipoles, locals, constants;
};

}  // namespace ridgepoint::fmm

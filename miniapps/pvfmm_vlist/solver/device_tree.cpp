#include "miniapps/pvfmm_vlist/solver/device_tree.hpp"

#include "miniapps/pvfmm_vlist/operators/surface.hpp"

namespace ridgepoint::fmm {
namespace {

DeviceView<DeviceNode> flat_nodes(const Domain& domain) {
  std::vector<DeviceNode> nodes;
  for (NodeId id = 0; id < domain.tree.size(); ++id) {
    const Node& node = domain.tree[id];
    DeviceNode flat{.centre = domain.cube.centre(node.octant),
                    .width = domain.cube.width(node.octant.level()),
                    .first_source = domain.first_source[id],
                    .sources = node.is_leaf ? node.sources : 0,
                    .first_target = domain.first_target[id],
                    .targets = node.targets,
                    .inherits_from = domain.inherits_from(node),
                    .has_expansions = domain.has_expansions(node)};
    flat.children.fill(no_node);
    for_each_bit(node.with_sources, [&](int c) { flat.children[c] = node.children[c]; });
    nodes.push_back(flat);
  }
  return copy_to_device("nodes", nodes);
}

DeviceLists flat_lists(const std::vector<std::vector<Neighbour>>& lists, const Cube& cube) {
  std::vector<Index> starts{0};
  std::vector<Neighbour> nodes;
  for (const std::vector<Neighbour>& list : lists) {
    nodes.insert(nodes.end(), list.begin(), list.end());
    starts.push_back(std::ssize(nodes));
  }
  std::vector<Point> shifts(27);
  for (int image = 0; image < 27; ++image) shifts[image] = cube.shift(image);
  return {copy_to_device("starts", starts), copy_to_device("lists", nodes),
          copy_to_device("shifts", shifts)};
}

}  // namespace

DeviceTree::DeviceTree(const Domain& domain, const State& state, int order)
    : nodes(flat_nodes(domain)),
      leaves(copy_to_device("leaves", domain.tree.leaves())),
      u(flat_lists(domain.lists.u, domain.cube)),
      w(flat_lists(domain.lists.w, domain.cube)),
      x(flat_lists(domain.lists.x, domain.cube)),
      sources(on_device("sources", std::span(domain.sources))),
      targets(on_device("targets", std::span(domain.targets))),
      inner(copy_to_device("surface", surface(order, inner_surface, domain.cube.shape()))),
      outer(copy_to_device("surface", surface(order, outer_surface, domain.cube.shape()))),
      expansion_size(state.expansion_size),
      densities(state.densities.device),
      fields(state.fields.device),
      multipoles(state.multipoles.device),
      locals(state.locals.device),
      constants(state.constants.device) {}

}  // namespace ridgepoint::fmm

#include "miniapps/pvfmm_vlist/tree/costs.hpp"

#include <cmath>

#include "miniapps/pvfmm_vlist/kernels/work.hpp"
#include "miniapps/pvfmm_vlist/operators/surface.hpp"

namespace ridgepoint::fmm {

Costs::Costs(Quantity quantity, int order)
    : surface_points(static_cast<double>(fmm::surface_points(order))) {
  const double components = density_components(quantity);
  const double unknowns = components * surface_points;
  direct_pair =
      (quantity == Quantity::potential ? 1.2 : 1.8) * direct_flops(quantity);  // most are mutual
  m2l_pair = product_flops(density_components(quantity)) * frequencies(2 * order - 1);
  box = 12 * unknowns * unknowns + 25 * m2l_pair / components;
}

// In a filled volume, splitting a box of n particles and its neighbours saves 7/8 of its 27 n^2
// direct pairs, and adds eight boxes with 189 M2L pairs each. On a surface it comes to much the
// same.
Index best_leaf_size(const Costs& costs) {
  const double added = 8 * (189 * costs.m2l_pair + costs.box);
  return std::llround(std::sqrt(added / (27 * 7.0 / 8 * costs.direct_pair)));
}

std::vector<double> leaf_work(const Octree& tree, const Lists& lists, const Costs& costs) {
  const auto sources_in = [&](const std::vector<NodeId>& list) {
    double sum = 0;
    for (const NodeId id : list) sum += static_cast<double>(tree[id].sources);
    return sum;
  };
  // Parents come first, and hand their work down to their first child.
  std::vector<double> work(tree.size());
  for (NodeId id = 0; id < tree.size(); ++id) {
    const Node& node = tree[id];
    if (!node.owned) continue;
    double pairs = costs.surface_points * sources_in(lists.x[id]);
    if (node.is_leaf) {
      const auto surfaces = static_cast<double>(1 + lists.w[id].size());
      pairs += costs.surface_points * static_cast<double>(node.sources) +
               static_cast<double>(node.targets) *
                   (sources_in(lists.u[id]) + surfaces * costs.surface_points);
    }
    work[id] += costs.box + costs.m2l_pair * lists.v_length[id] + costs.direct_pair * pairs;
    if (!node.is_leaf)
      work[*std::ranges::find_if(node.children, [](NodeId c) { return c != no_node; })] = work[id];
  }
  std::vector<double> of_leaves(tree.leaves().size());
  std::ranges::transform(tree.leaves(), of_leaves.begin(), [&](NodeId id) { return work[id]; });
  return of_leaves;
}

std::vector<int> ranks_by_work(std::span<const double> work, double before, double total,
                               int ranks) {
  std::vector<int> result;
  for (const double amount : work) {
    result.push_back(std::min(static_cast<int>((before + amount / 2) / total * ranks), ranks - 1));
    before += amount;
  }
  return result;
}

}  // namespace ridgepoint::fmm

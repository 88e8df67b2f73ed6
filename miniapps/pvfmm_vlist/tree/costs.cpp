#include "miniapps/pvfmm_vlist/tree/costs.hpp"

#include <cmath>

#include "common/base/error.hpp"
#include "miniapps/pvfmm_vlist/kernels/work.hpp"
#include "miniapps/pvfmm_vlist/operators/surface.hpp"

namespace ridgepoint::fmm {

Costs::Costs(Quantity quantity, int order)
    : surface_points(static_cast<double>(fmm::surface_points(order))) {
  const double components = density_components(quantity);
  const double unknowns = components * surface_points;
  const double spectrum = frequencies(2 * order - 1);
  direct_pair = 1.05 * mutual_flops(quantity);
  m2l_pair = 0.65 * product_flops(density_components(quantity)) * spectrum;
  box = 3 * unknowns * unknowns + 200 * components * spectrum;
  cell = 1500 * components * spectrum;
}

// In a filled volume, splitting a box of n particles and its neighbours saves 7/8 of its 27 n^2
// direct pairs, and adds eight boxes with 189 M2L pairs each. On a surface it comes to much the
// same.
Index best_leaf_size(const Costs& costs) {
  const double added = 8 * (189 * costs.m2l_pair + costs.box);
  return std::llround(std::sqrt(added / (27 * 7.0 / 8 * costs.direct_pair)));
}

// With v particles in each leaf, a particle costs 27 v direct pairs and 1 / v of a box's work. That
// is least for a v which is sqrt(8) times below the limit of a leaf.
Index best_boxes_across(Point extents, Index particles, const Costs& costs) {
  const double leaves =
      static_cast<double>(particles) * std::sqrt(8.0) / static_cast<double>(best_leaf_size(costs));
  std::ranges::sort(extents, std::greater());
  const double width = extents[1] / extents[0];
  const double height = extents[2] / extents[0];
  // Points that fill less than one layer of boxes count as a plane, or as a line.
  const double across =
      std::min({leaves, std::sqrt(leaves / width), std::cbrt(leaves / (width * height))});
  return across >= 5 ? 2 * std::llround(across / 2) : 1;  // even, so that families are whole
}

Index3 best_cells(const Point& period, Index particles, Index max_per_leaf, const Costs& costs) {
  constexpr double most_cells = 1 << 15;
  constexpr double most_aspect = 1.2;  // of a box's sides; beyond it the errors grow
  const auto count = static_cast<double>(particles);
  std::optional<std::pair<double, Index3>> best;
  for (int across = 1; across <= 8; ++across) {
    Point cells{};
    Point sides{};
    for (int axis = 0; axis < 3; ++axis) {
      cells[axis] = std::round(across * period[axis] / std::ranges::min(period));
      sides[axis] = period[axis] / cells[axis];
    }
    const double all = cells[0] * cells[1] * cells[2];
    const double aspect = std::ranges::max(sides) / std::ranges::min(sides);
    if (!(all <= most_cells && aspect <= most_aspect)) continue;
    double leaves = 8 * all;
    while (count / leaves > 0.9 * static_cast<double>(max_per_leaf)) leaves *= 8;
    const double cost = 27 * count * count / leaves * costs.direct_pair + all * costs.cell +
                        (8 * leaves - 8 * all) / 7 * (189 * costs.m2l_pair + costs.box);
    const std::pair choice(cost * aspect, Index3{std::llround(cells[0]), std::llround(cells[1]),
                                                 std::llround(cells[2])});
    best = best ? std::min(*best, choice) : choice;
  }
  if (!best) {
    throw bad_input(
        "a periodic box of {:g} x {:g} x {:g} is too long or too flat: it cannot be cut into at "
        "most "
        "{} nearly cubic cells; repeat it along its short sides",
        period[0], period[1], period[2], most_cells);
  }
  return best->second;
}

std::vector<double> leaf_work(const Octree& tree, const Lists& lists, const Costs& costs) {
  const auto sources_in = [&](const std::vector<Neighbour>& list) {
    double sum = 0;
    for (const Neighbour& box : list) sum += static_cast<double>(tree[box.node].sources);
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

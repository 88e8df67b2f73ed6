#include "miniapps/pvfmm_vlist/solver/near_field.hpp"

#include "common/parallel/threads.hpp"
#include "miniapps/pvfmm_vlist/kernels/work.hpp"

namespace ridgepoint::fmm {

NearField::NearField(const Domain& domain, const State& state, const Method& method,
                     const Variant& variant)
    : domain_(domain),
      state_(state),
      quantity_(method.quantity),
      may_round_(method.single_precision_sums),
      sum_(variant.direct_sum),
      mutual_sum_(domain.targets_are_sources ? variant.mutual_sum : nullptr) {}

double* NearField::fields(NodeId leaf) const {
  return state_.fields.host.data() + domain_.first_target[leaf] * field_components(quantity_);
}

Sources NearField::sources(const Neighbour& leaf) const {
  const Index first = domain_.first_source[leaf.node];
  return {.positions = std::span(domain_.sources).subspan(first, domain_.tree[leaf.node].sources),
          .densities = state_.densities.host.data() + first * density_components(quantity_),
          .may_coincide = false,
          .may_round = may_round_,
          .shift = domain_.cube.shift(leaf.image)};
}

void NearField::sum_leaf(NodeId leaf, NodeId last_of_run, Run& run) const {
  const std::vector<Index>& place = domain_.first_target;  // which grows along the curve
  const Index targets = domain_.tree[leaf].targets;
  run.one_way.clear();
  run.partners.clear();
  for (const Neighbour& neighbour : domain_.lists.u[leaf]) {
    const NodeId id = neighbour.node;
    Sources set = sources(neighbour);
    const auto pairs = static_cast<double>(targets * std::ssize(set.positions));
    if (mutual_sum_ == nullptr || !domain_.tree[id].owned) {
      set.may_coincide = id == leaf;
      run.one_way.push_back(set);
      run.flops += pairs * direct_flops(quantity_);
      continue;
    }
    run.flops += pairs * mutual_flops(quantity_) / 2;
    if (place[id] <= place[leaf]) continue;
    if (place[id] <= place[last_of_run]) {
      set.fields = fields(id);
    } else {
      const std::size_t values = set.positions.size() * field_components(quantity_);
      set.fields = run.outbox.try_emplace(id, values).first->second.data();
    }
    run.partners.push_back(set);
  }
  sum_(quantity_, std::span(domain_.targets).subspan(place[leaf], targets), run.one_way,
       fields(leaf));
  if (mutual_sum_ == nullptr) return;
  Sources own = sources({leaf});
  own.fields = fields(leaf);
  mutual_sum_(quantity_, own, run.partners);
}

void NearField::sum(Index first, Index count) {
  constexpr Index runs_a_thread = 24;  // enough to even out the load
  const Region region("u_list");
  const auto leaves = std::span(domain_.tree.leaves()).subspan(first, count);
  std::vector<Run> runs(std::min(count, thread_count() == 1 ? 1 : runs_a_thread * thread_count()));
  parallel_queue("u_list", std::ssize(runs), [&](Index n, int /*worker*/) {
    const Index end = part_begin(count, std::ssize(runs), n + 1);
    for (Index leaf = part_begin(count, std::ssize(runs), n); leaf < end; ++leaf)
      sum_leaf(leaves[leaf], leaves[end - 1], runs[n]);
  });
  for (const Run& run : runs) {
    region.declare({.flops = run.flops});
    for (const auto& [leaf, values] : run.outbox) {
      double* field = fields(leaf);
      for (const double value : values) *field++ += value;
    }
  }
}

}  // namespace ridgepoint::fmm

#include "miniapps/pvfmm_vlist/vlist/plan.hpp"

#include <limits>

namespace ridgepoint::fmm {
namespace {

constexpr int never = 65;

/// The fewest pairs for which a link is cheaper than singles. For Stokes a single has enough
/// arithmetic to hide its loads.
int fewest_in_a_link(Terms terms, int components) {
  if (terms == Terms::links) return 0;
  if (terms == Terms::channels) return components == 1 ? 22 : 28;
  return terms == Terms::cheaper && components == 1 ? 40 : never;
}

class Planner {
 public:
  Planner(const Octree& tree, const Lists& lists, const SpectrumLayout& layout, Terms terms,
          Index block)
      : tree_(tree),
        layout_(layout),
        terms_(terms),
        fewest_(fewest_in_a_link(terms, layout.components)),
        groups_(tree.size()) {
    for (Index n = 0; n < std::ssize(lists.families); ++n) {
      const int fewest = fewest_for(lists.families[n]);
      for (const Family::Colleague& colleague : lists.families[n].colleagues) {
        Group& group = groups_[colleague.node];
        group.last_step = n / block;
        group.in_a_link |= pairs(lists.families[n], colleague) >= fewest;
      }
    }
  }

  void add_step(std::span<const Family> families) {
    Step& step = plan_.steps.emplace_back();
    const Index number = std::ssize(plan_.steps) - 1;
    std::vector<NodeId> used;
    for (const Family& family : families) {
      for (const Family::Colleague& colleague : family.colleagues) {
        if (std::exchange(groups_[colleague.node].latest_step, number) == number) continue;
        used.push_back(colleague.node);
        bring_in(colleague.node, step);
      }
      add_family(family, step);
    }
    for (const NodeId id : used) {
      if (groups_[id].last_step == number) free_slots_.push_back(groups_[id].slot);
    }
  }

  VListPlan finish() { return std::move(plan_); }

 private:
  struct Group {
    Index slot = -1;
    Index latest_step = -1;
    Index last_step = -1;
    bool in_a_link = false;
  };

  [[nodiscard]] unsigned sources_of(int target, const Family::Colleague& colleague) const {
    return tree_[colleague.node].with_sources & distant_children[colleague.direction][target];
  }

  [[nodiscard]] int pairs(const Family& family, const Family::Colleague& colleague) const {
    int count = 0;
    for_each_bit(tree_[family.parent].with_own_targets,
                 [&](int t) { count += std::popcount(sources_of(t, colleague)); });
    return count;
  }

  /// The fewest pairs in a link of this family. Channels take additions for each family too, which
  /// its links have to pay for.
  [[nodiscard]] int fewest_for(const Family& family) const {
    constexpr int cost_of_a_family = 250;
    int saved = 0;
    for (const Family::Colleague& colleague : family.colleagues)
      saved += std::max(pairs(family, colleague) - fewest_, 0);
    return terms_ == Terms::channels && saved < cost_of_a_family ? never : fewest_;
  }

  [[nodiscard]] Term term(const Family::Colleague& colleague, int target, int source) const {
    return {static_cast<std::uint32_t>(groups_[colleague.node].slot * layout_.group_pitch() +
                                       source * layout_.box_pitch()),
            static_cast<std::uint32_t>(table_offset(colleague.direction, target, source) *
                                       layout_.offset_pitch())};
  }

  void bring_in(NodeId id, Step& step) {
    Group& group = groups_[id];
    if (group.slot < 0) {
      if (free_slots_.empty()) free_slots_.push_back(plan_.slots++);
      if (plan_.slots * layout_.group_pitch() > std::numeric_limits<std::uint32_t>::max())
        throw bad_input("the V-list needs too many spectra on one rank; use more ranks");
      group.slot = free_slots_.back();
      free_slots_.pop_back();
      step.to_transform.push_back({id, group.slot, group.in_a_link});
    }
    step.batch.sources.push_back(group.slot * layout_.group_pitch());
    step.boxes += std::popcount(tree_[id].with_sources);
  }

  void add_family(const Family& family, Step& step) const {
    Batch& batch = step.batch;
    std::vector<Family::Colleague> sparse;
    const int fewest = fewest_for(family);
    for (const Family::Colleague& colleague : family.colleagues) {
      const int count = pairs(family, colleague);
      step.products += terms_ == Terms::channels && count >= fewest ? std::min(count, 27) : count;
      if (count >= fewest) {
        batch.links.push_back(term(colleague, 0, 0));
      } else {
        sparse.push_back(colleague);
      }
    }
    batch.first_link.push_back(batch.links.size());
    const unsigned wanted = tree_[family.parent].with_own_targets;
    for (int t = 0; t < 8; ++t) {
      for (const Family::Colleague& colleague : sparse) {
        for_each_bit((wanted >> t & 1U) != 0 ? sources_of(t, colleague) : 0,
                     [&](int s) { batch.singles.push_back(term(colleague, t, s)); });
      }
      batch.first_single.push_back(batch.singles.size());
    }
    batch.targets.push_back(wanted);
    step.parents.push_back(family.parent);
    step.boxes += std::popcount(wanted);
  }

  const Octree& tree_;
  SpectrumLayout layout_;
  Terms terms_;
  int fewest_;
  std::vector<Group> groups_;  ///< by their parent
  std::vector<Index> free_slots_;
  VListPlan plan_;
};

}  // namespace

VListPlan make_plan(const Octree& tree, const Lists& lists, const SpectrumLayout& layout,
                    Terms terms, Index block) {
  Planner planner(tree, lists, layout, terms, block);
  const std::span families(lists.families);
  for (Index first = 0; first < std::ssize(families); first += block)
    planner.add_step(families.subspan(first, std::min(block, std::ssize(families) - first)));
  return planner.finish();
}

}  // namespace ridgepoint::fmm

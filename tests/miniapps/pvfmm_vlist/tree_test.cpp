#include <map>
#include <numeric>

#include "miniapps/pvfmm_vlist/exchange/domain.hpp"
#include "miniapps/pvfmm_vlist/output/describe.hpp"
#include "miniapps/pvfmm_vlist/tree/particle.hpp"
#include "tests/miniapps/pvfmm_vlist/clouds.hpp"
#include "tests/support.hpp"

namespace ridgepoint::fmm {
namespace {

Domain domain_of(const Comm& comm, Distribution distribution, Index count, Index max_per_leaf,
                 int group_size = ranks_in_a_group, std::optional<Point> period = {}) {
  const ParticleSet set = cloud(comm, distribution, count);
  return make_domain(comm, {set.positions},
                     {.period = period, .order = 4, .max_per_leaf = max_per_leaf}, group_size);
}

bool touch(const Octant& a, const Octant& b) {
  const int level = std::max(a.level(), b.level());
  const Index side_a = Index{1} << (level - a.level());
  const Index side_b = Index{1} << (level - b.level());
  const Index3 at_a = a.cell();
  const Index3 at_b = b.cell();
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
    return at_a[axis] * side_a <= (at_b[axis] + 1) * side_b &&
           at_b[axis] * side_b <= (at_a[axis] + 1) * side_a;
  });
}

TEST(Octant, ColleaguesAreOneCellAwayOnEveryLevel) {
  test::Dice dice(1);
  for (int trial = 0; trial < 500; ++trial) {
    const auto level = static_cast<int>(dice.between(0, deepest_level));
    const Index last = (Index{1} << level) - 1;
    Index3 cell = dice.triple(0, last);
    if (dice.toss()) cell[dice.between(0, 2)] = dice.toss() ? last : 0;
    const int below = deepest_level - level;
    const Octant box =
        Octant::holding(morton_key({cell[0] << below, cell[1] << below, cell[2] << below}), level);
    ASSERT_EQ(box.level(), level);
    ASSERT_EQ(box.cell(), cell);

    const Index3 step = dice.triple(-1, 1);
    const Index3 moved{cell[0] + step[0], cell[1] + step[1], cell[2] + step[2]};
    const auto colleague = box.colleague(step);
    const bool exists = box_of({last + 1, last + 1, last + 1}).contains(moved);
    EXPECT_EQ(colleague.has_value(), exists);
    EXPECT_EQ(colleague.value_or(box).cell(), exists ? moved : cell);
  }
}

TEST(Sort, IsStableForClusteredAndEqualKeys) {
  test::Dice dice(2);
  std::vector<Particle> particles;
  for (std::uint32_t n = 0; n < 5000; ++n) {
    const Index most = (Index{1} << dice.between(0, deepest_level)) - 1;
    particles.push_back({.key = morton_key(dice.triple(0, most)), .index = n});
  }
  std::vector<Particle> expected = particles;
  std::ranges::stable_sort(expected, {}, &Particle::key);
  sort_by_key(particles);
  EXPECT_TRUE(std::ranges::equal(particles, expected, {}, &Particle::index, &Particle::index));
}

TEST(Tree, LeavesAreSmallEnoughAndThoseThatTouchDifferByOneLevel) {
  const Domain domain = domain_of(Comm::self(), Distribution::plummer, 500, 3);
  const Octree& tree = domain.tree;
  Index sources = 0;
  int widest_gap = 0;
  for (const NodeId a : tree.leaves()) {
    EXPECT_LE(tree[a].sources, 3);
    sources += tree[a].sources;
    for (const NodeId b : tree.leaves()) {
      const int gap = tree[a].octant.level() - tree[b].octant.level();
      if (gap > widest_gap && touch(tree[a].octant, tree[b].octant)) widest_gap = gap;
    }
  }
  EXPECT_EQ(sources, 500);
  EXPECT_EQ(widest_gap, 1);
}

TEST(Tree, IsTheSameOnAnyNumberOfRanks) {
  const std::array<std::pair<Index, int>, 6> cases{
      {{1, 4}, {3, 4}, {700, 4}, {3, 1}, {700, 2}, {700, 3}}};
  for (const auto& [count, group_size] : cases) {
    const Domain whole = domain_of(Comm::self(), Distribution::plummer, count, 2);
    const Domain part = domain_of(Comm::world(), Distribution::plummer, count, 2, group_size);
    for (const Node& node : part.tree.nodes()) {
      const NodeId same = whole.tree.find(node.octant);
      ASSERT_NE(same, no_node);
      EXPECT_EQ(node.is_leaf, whole.tree[same].is_leaf);
      EXPECT_EQ(node.sources, whole.tree[same].sources);
    }
    EXPECT_EQ(tree_figures(part).boxes, whole.tree.size());
    EXPECT_EQ(tree_figures(part).m2l_pairs, tree_figures(whole).m2l_pairs);
    EXPECT_EQ(tree_figures(part).direct_pairs, tree_figures(whole).direct_pairs);
  }
}

/// The sources that reach a leaf through its own lists and those of its ancestors.
void expect_at_every_leaf(const Domain& domain, Index count) {
  const Octree& tree = domain.tree;
  const Lists& lists = domain.lists;
  std::vector<Index> reaching(tree.size());
  const auto add = [&](NodeId target, const std::vector<NodeId>& list) {
    for (const NodeId source : list) reaching[target] += tree[source].sources;
  };
  for (const Family& family : lists.families) {
    const Node& parent = tree[family.parent];
    for_each_bit(parent.with_own_targets,
                 [&](int c) { add(parent.children[c], v_list(tree, family, c)); });
  }
  for (NodeId id = 1; id < tree.size(); ++id) {
    if (const Tiling& tiling = domain.cube.tiling();
        tiling.is_periodic() && tree[id].octant.level() == tiling.top()) {
      reaching[id] = count;  // from the far images, which leave out the 27 neighbours
      for (int direction = 0; direction < 27; ++direction) {
        const auto other = tiling.colleague(tree[id].octant, direction_step(direction));
        if (const NodeId cell = other ? tree.find(other->box) : no_node; cell != no_node)
          reaching[id] -= tree[cell].sources;
      }
    }
    reaching[id] += reaching[tree[id].parent];
    for (const auto* list : {&lists.u, &lists.w, &lists.x}) {
      for (const Neighbour& source : (*list)[id]) add(id, {source.node});
    }
    EXPECT_TRUE(!tree[id].is_leaf || reaching[id] == count) << reaching[id];
  }
  for (const auto* list : {&lists.w, &lists.x})
    EXPECT_FALSE(std::ranges::all_of(*list, &std::vector<Neighbour>::empty));
}

TEST(Lists, EverySourceReachesEveryLeafOnce) {
  expect_at_every_leaf(domain_of(Comm::self(), Distribution::plummer, 3000, 150), 3000);
}

TEST(Lists, EverySourceOfTheNeighbouringCellsReachesEveryLeafOnce) {
  const Point period{9, 9, 18};
  expect_at_every_leaf(
      domain_of(Comm::self(), Distribution::plummer, 5000, 300, ranks_in_a_group, period), 5000);
}

TEST(Tree, AFilledCubeGetsTheLeavesThatTheCostModelWants) {
  for (const Index count : {9'000, 20'000, 45'000}) {
    const Method method{.order = 4};
    const ParticleSet set = cloud(Comm::world(), Distribution::uniform, count);
    const TreeFigures figures = tree_figures(make_domain(Comm::world(), {set.positions}, method));
    const double limit_over_mean =
        static_cast<double>(method.leaf_size() * figures.leaves) / static_cast<double>(count);
    EXPECT_NEAR(limit_over_mean, std::sqrt(8), 1.1) << count;
  }
}

TEST(Partition, GivesEachRankTheSameWorkAndOnlyPartOfTheTree) {
  const Comm comm = Comm::world();
  const Domain domain = domain_of(comm, Distribution::ellipsoid, 40'000, 20);
  const auto work = leaf_work(domain.tree, domain.lists, Costs(Quantity::potential, 4));
  const double own = std::reduce(work.begin(), work.end());
  EXPECT_LT(comm.max(own) / comm.min(own), 1.02);
  const TreeFigures figures = tree_figures(domain);
  EXPECT_LT(figures.most_particles_a_rank, 40'000 * (1.0 / comm.size() + 0.25));
  EXPECT_LT(figures.most_boxes_a_rank, figures.boxes * (1.0 / comm.size() + 0.25));
}

TEST(Partition, CutsWhereTheWorkIsEven) {
  EXPECT_THAT(ranks_by_work(std::array{1.0, 1.0, 6.0, 1.0, 1.0}, 2, 12, 3),
              test::ElementsAre(0, 0, 1, 2, 2));
}

}  // namespace
}  // namespace ridgepoint::fmm

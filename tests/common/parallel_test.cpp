#include "common/parallel/decomposition.hpp"
#include "common/parallel/halo_exchange.hpp"
#include "common/parallel/runtime.hpp"
#include "tests/support.hpp"

namespace ridgepoint::test {
namespace {

TEST(Decomposition, BoxesTileTheGridAndKnowTheirOwners) {
  Dice dice(2);
  for (int trial = 0; trial < 40; ++trial) {
    const Decomposition cut{dice.triple(4, 11), dice.triple(1, 4)};
    Index total = 0;
    for (int rank = 0; rank < cut.ranks(); ++rank) {
      total += cut.box(rank).size();
      EXPECT_LE(cut.box(rank).size(), cut.box(0).size());
      for_each_point(cut.box(rank), [&](const Index3& at) { ASSERT_EQ(cut.owner(at), rank); });
    }
    EXPECT_EQ(total, box_of(cut.points).size());
  }
}

TEST(Decomposition, ChoosesTheLeastSurfaceThatIsThickEnough) {
  EXPECT_EQ(choose_parts({640, 640, 640}, 64, 5), (Index3{4, 4, 4}));
  EXPECT_EQ(choose_parts({700, 20, 20}, 7, 5), (Index3{7, 1, 1}));
  EXPECT_EQ(choose_parts({34, 34, 34}, 7, 5), std::nullopt);
  EXPECT_EQ(choose_parts({5000, 5000, 4000}, 100'000, 5), (Index3{50, 50, 40}));
}

/// Fills the owned points with their place in the grid, exchanges, and checks every halo point.
void check_exchange(const Decomposition& cut, const Index3& depth, HaloShape shape) {
  const Comm comm = Comm::world();
  const Box own = cut.box(comm.rank());
  const Box whole = box_of(cut.points);
  const Box held = own.grown(std::ranges::max(depth) + 1);
  constexpr double untouched = -1;
  std::vector<double> values(held.size(), untouched);
  for_each_point(own, [&](const Index3& at) {
    values[held.offset(at)] = static_cast<double>(whole.offset(at));
  });
  const GridSpan<double> array{&values[held.offset(own.lo)], held.extent(0),
                               held.extent(0) * held.extent(1)};
  HaloExchange<double> halos(comm, cut, {{array, depth}}, shape);
  halos.start();
  halos.progress();
  halos.finish();

  Index wrong = 0;
  for_each_point(held, [&](const Index3& at) {
    Index3 source = at;
    int axes_outside = 0;
    bool in_reach = true;
    for (int axis = 0; axis < 3; ++axis) {
      const Index beyond = std::max(own.lo[axis] - at[axis], at[axis] + 1 - own.hi[axis]);
      axes_outside += beyond > 0 ? 1 : 0;
      in_reach = in_reach && beyond <= depth[axis];
      if (cut.periodic[axis]) source[axis] = (at[axis] + cut.points[axis]) % cut.points[axis];
    }
    const bool filled =
        in_reach && whole.contains(source) && (axes_outside <= 1 || shape == HaloShape::full);
    if (values[held.offset(at)] != (filled ? static_cast<double>(whole.offset(source)) : untouched))
      ++wrong;
  });
  EXPECT_EQ(wrong, 0);
}

TEST(HaloExchange, FillsJustWhatIsAskedAtAnyDepth) {
  Dice dice(3);
  const int ranks = Comm::world().size();
  for (int trial = 0; trial < 40; ++trial) {
    Decomposition cut{.periodic = {dice.toss(), dice.toss(), dice.toss()}};
    for (int left = ranks, factor = 2; left > 1; ++factor) {
      for (; left % factor == 0; left /= factor) cut.parts[dice.between(0, 2)] *= factor;
    }
    const Index3 depth = dice.triple(0, 6);
    for (int axis = 0; axis < 3; ++axis) {
      cut.points[axis] = cut.parts[axis] * std::max<Index>(depth[axis], 1) + dice.between(0, 3);
    }
    check_exchange(cut, depth, dice.toss() ? HaloShape::full : HaloShape::faces);
  }
}

TEST(HaloExchange, RefusesAHaloDeeperThanTheNeighbour) {
  const Decomposition cut{{4, 4, 4}, {1, 1, Comm::world().size()}, {true, true, true}};
  const auto make = [&] { return HaloExchange<float>(Comm::world(), cut, {{{}, {5, 0, 0}}}); };
  EXPECT_THAT(refusal(make, Status::failure), HasSubstr("4 points thick in x"));
}

TEST(Comm, AnErrorOnOneRankReachesAll) {
  const Comm comm = Comm::world();
  const auto fail_on_last = [&] {
    if (comm.rank() == comm.size() - 1) throw bad_input("only here");
  };
  EXPECT_EQ(refusal([&] { comm.together(fail_on_last); }), "only here");
  EXPECT_EQ(refusal([&] { comm.together([&] { throw bad_input("rank {}", comm.rank()); }); }),
            "rank 0");
  EXPECT_THAT(refusal([&] { comm.on_root([] { throw std::bad_alloc(); }); }, Status::failure),
              HasSubstr("out of memory"));
}

TEST(Runtime, RanksShareTheCoresThatTheyMayUse) {
  const std::vector<int> all{0, 1, 2, 3, 4, 5, 6, 7};
  EXPECT_EQ(fair_thread_count({all}, 0), 8);
  EXPECT_EQ(fair_thread_count({all, all, all}, 1), 2);
  EXPECT_EQ(fair_thread_count({{0, 1, 2, 3}, {4, 5, 6, 7}, {0, 1, 2, 3}}, 0), 2);
  EXPECT_EQ(fair_thread_count({{0, 1, 2, 3}, {4, 5, 6, 7}, {0, 1, 2, 3}}, 1), 4);
  EXPECT_EQ(fair_thread_count({{0}, {0}, {0}}, 2), 1);
}

}  // namespace
}  // namespace ridgepoint::test

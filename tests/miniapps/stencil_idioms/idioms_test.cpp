#include <gmock/gmock.h>

#include "common/base/hash.hpp"
#include "miniapps/stencil_idioms/kernels/all.hpp"
#include "miniapps/stencil_idioms/kernels/plain.hpp"
#include "miniapps/stencil_idioms/verify.hpp"
#include "tests/counted.hpp"

namespace ridgepoint::idioms {
namespace {

using test::Counted;

struct AtCounted {
  int count;

  Counted operator()(int /*array*/, int /*dx*/ = 0, int /*dy*/ = 0, int /*dz*/ = 0) const {
    return {};
  }
  void store(int /*array*/, Counted /*value*/) const {}
  [[nodiscard]] Counted gather(int /*array*/) const { return {}; }
  void scatter(int /*array*/, Counted /*value*/) const {}
  [[nodiscard]] Counted constant(double /*value*/) const { return {}; }
  [[nodiscard]] int streams() const { return count; }
};

TEST(Idioms, DeclareTheFlopsThatTheyDo) {
  for (const std::string& name : idiom_names()) {
    for (const int streams : {1, 7, 32}) {
      const Idiom idiom = make_idiom(name, streams);
      Counted::flops = 0;
      for_each_loop([&]<class Formula, int loop> {
        AtCounted at{streams};
        if (name == Formula::traits.name) Formula::template update<loop>(at);
      });
      double traced = 0;
      for (const model::Loop& loop : idiom.traces) traced += loop.flops();
      EXPECT_EQ(idiom.work(8).flops, Counted::flops) << name;
      EXPECT_EQ(traced, Counted::flops) << name;
    }
  }
}

TEST(Idioms, HaveThePapersCounts) {
  const Idiom wave = make_idiom("wave25", 1);
  EXPECT_EQ(wave.access(0, now)->reads.size(), 25);
  EXPECT_EQ(wave.work(4).flops, 26 + 15);
  EXPECT_EQ(wave.work(4).bytes, 16);
  EXPECT_EQ(make_idiom("jacobi2d", 1).work(8).bytes, 24);
  EXPECT_EQ(make_idiom("poisson", 1).access(0, now)->reads.size(), 18);
}

TEST(Idioms, ReachAsFarAsTheySay) {
  for (const std::string& name : idiom_names()) {
    const Idiom idiom = make_idiom(name, 2);
    Index3 reach{};
    for (const model::Loop& loop : idiom.traces) {
      for (const model::Access& access : loop.arrays) {
        for (const Index3& at : access.reads) {
          for (int a = 0; a < 3; ++a) reach[a] = std::max(reach[a], std::abs(at[a]));
        }
      }
    }
    EXPECT_EQ(reach, idiom.reaches()) << name;
  }
}

void skip_last_row(const Arrays<double>& arrays, const Box& block) {
  plain_kernel<double>("heat3d", 0)(arrays, block.clipped(1, 0, 20));
}

TEST(Checks, RefuseABrokenVariant) {
  const Idiom idiom = make_idiom("heat3d", 1);
  const Variant broken{.name = "broken",
                       .kernels = {nullptr, [](std::string_view, int) { return &skip_last_row; }}};
  EXPECT_GT(differences_on_a_small_grid<double>({}, idiom, broken), 0);
  EXPECT_EQ(differences_on_a_small_grid<double>({}, idiom, find_variant("simd")), 0);
}

TEST(Checks, FindOneValueThatIsNotFinite) {
  const Idiom idiom = make_idiom("awp", 1);
  const Comm comm = Comm::world();
  const Plan plan =
      make_plan({}, idiom, find_variant("simd"), {19, 12, 14}, {comm.size(), comm.rank()});
  Solver<double> solver(plan);
  solver.start(comm);
  solver.advance(1);
  EXPECT_EQ(differences(comm, {}, solver), 0);
  if (comm.is_root()) solver.state().span(1, Awp::sxy)(1, 1, 1) = NAN;
  EXPECT_EQ(comm.sum(count_not_finite(solver)), 1);
  EXPECT_EQ(differences(comm, {}, solver), 1);
}

TEST(Variants, MatchTheReferenceOnRandomGridsAndTiles) {
  const Comm comm = Comm::world();
  std::uint64_t draws = 0;
  const auto draw = [&](Index least, Index most) {
    return least + static_cast<Index>(hash_pair(7, draws++) % (most - least + 1));
  };
  for (int trial = 0; trial < 6; ++trial) {
    for (const char* name : {"jacobi2d", "wave25"}) {
      const Idiom idiom = make_idiom(name, 1);
      const Config config{.value_bytes = 4,
                          .tiles = {{draw(5, 70), draw(1, 20), draw(1, 9)}, draw(1, 4)}};
      const Index3 points{draw(1, 70), draw(16, 40), idiom.dimensions == 3 ? draw(1, 30) : 1};
      for (const char* variant : {"unrolled", "time_blocked"}) {
        const Plan plan = make_plan(config, idiom, find_variant(variant), points,
                                    {comm.size(), comm.rank(), thread_count()});
        Solver<float> solver(plan);
        solver.start(comm);
        while (solver.step() < 5) solver.advance(plan.tiles.steps);
        EXPECT_EQ(differences(comm, config, solver), 0) << name << ", " << variant << ", " << trial;
      }
    }
  }
}

}  // namespace
}  // namespace ridgepoint::idioms

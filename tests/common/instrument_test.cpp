#include <Kokkos_Core.hpp>
#include <sys/mman.h>

#include <thread>

#include "common/app/profile.hpp"
#include "common/base/each_thread.hpp"
#include "common/instrument/counters.hpp"
#include "common/instrument/region.hpp"
#include "common/parallel/threads.hpp"
#include "tests/support.hpp"

namespace ridgepoint::test {
namespace {

using testing::Field;

void sleep_ms(int milliseconds) {
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

TEST(Region, NestsAndPassesItsTotalsUp) {
  reset_regions();
  for (int step = 0; step < 3; ++step) {
    const Region outer("step");
    Region("kernel").declare({10, 20});
    const Region halo("halo");
    halo.declare_message(100);
    const Region wait("wait", Region::Kind::waiting);
    sleep_ms(2);
  }
  const auto totals = region_totals();
  const auto path = [](const char* text) { return Field(&RegionTotals::path, text); };
  ASSERT_THAT(totals, ElementsAre(path("step"), path("step/kernel"), path("step/halo"),
                                  path("step/halo/wait")));
  EXPECT_EQ(totals[0].calls, 3);
  EXPECT_EQ(totals[0].work.flops, 30);
  EXPECT_EQ(totals[0].work.bytes, 60);
  EXPECT_EQ(totals[0].mpi_bytes, 300);
  EXPECT_EQ(totals[2].work.flops, 0);
  EXPECT_GE(totals[3].seconds, 0.006);
  EXPECT_EQ(totals[0].wait_seconds, totals[3].seconds);
  EXPECT_EQ(totals[1].wait_seconds, 0);
}

TEST(Region, ReachesKokkosTools) {
  static std::string log;
  log.clear();
  namespace tools = Kokkos::Tools::Experimental;
  tools::set_push_region_callback([](const char* name) { log += std::string(name) + "("; });
  tools::set_pop_region_callback([] { log += ")"; });
  {
    const Region outer("a");
    const Region inner("b");
  }
  tools::set_push_region_callback(nullptr);
  tools::set_pop_region_callback(nullptr);
  EXPECT_EQ(log, "a(b())");
}

TEST(Profile, MergesRanksThatEnteredDifferentRegions) {
  const Comm comm = Comm::world();
  reset_regions();
  {
    const Region all("all");
    all.declare({1, 0});
    if (comm.rank() == comm.size() - 1) {
      const Region last("last");
      sleep_ms(5);
    }
  }
  Region("after").declare({});
  const auto regions = gather_profile(comm, Counters({}, 1)).regions;
  const auto path = [](const char* text) { return Field(&RegionProfile::path, text); };
  ASSERT_THAT(regions, ElementsAre(path("all"), path("all/last"), path("after")));
  EXPECT_EQ(regions[0].work.flops, comm.size());
  const Spread& last = regions[1].seconds;
  EXPECT_GE(last.max, 0.005);
  EXPECT_DOUBLE_EQ(last.mean, last.max / comm.size());
  EXPECT_EQ(last.min, comm.size() == 1 ? last.max : 0);
}

[[gnu::no_sanitize_address]] void touch_fresh_pages(Index pages) {
  const Index page = sysconf(_SC_PAGESIZE);
  void* const memory =
      mmap(nullptr, pages * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(memory, pages * page, MADV_NOHUGEPAGE);
  for (Index n = 0; n < pages; ++n) static_cast<volatile char*>(memory)[n * page] = 1;
  munmap(memory, pages * page);
}

TEST(Counters, SumEveryThreadOfEveryRank) {
  const Comm comm = Comm::world();
  const int threads = thread_count();
  Counters counters({"NO_SUCH_EVENT", "perf::PAGE-FAULTS"}, threads);
  if (comm.any(counters.running().empty())) GTEST_SKIP() << counters.problem("perf::PAGE-FAULTS");
  reset_regions(&counters);
  {
    const Region outer("outer");
    touch_fresh_pages(500);
    const Region inner("inner");
    on_each_thread(threads, [](int thread) { touch_fresh_pages(1000 * (thread + 1)); });
  }
  const Profile profile = gather_profile(comm, counters);
  reset_regions();

  const double pages = 1000.0 * comm.size() * threads * (threads + 1) / 2;
  const auto faults = [&](int region) {
    return static_cast<double>(profile.regions[region].counts[1].value_or(0));
  };
  EXPECT_NEAR(faults(1), pages, 30 * comm.size());  // first calls fault a few pages of code
  EXPECT_NEAR(faults(0) - faults(1), 500 * comm.size(), 30 * comm.size());
  EXPECT_EQ(profile.regions[1].counts[0], std::nullopt);
  EXPECT_THAT(profile.events[0].problem, HasSubstr("no such event"));
}

TEST(Counters, GroupsExpand) {
  EXPECT_THAT(expand_events("PAPI_TOT_INS, Cycles,"), ElementsAre("PAPI_TOT_INS", "PAPI_TOT_CYC"));
}

}  // namespace
}  // namespace ridgepoint::test

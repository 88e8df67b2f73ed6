#include "common/parallel/views.hpp"

#include "common/parallel/threads.hpp"
#include "tests/support.hpp"

// test_separate_memory.py runs the disabled tests, to see that their mistakes are caught.
namespace ridgepoint::test {
namespace {

DeviceView<double> ones() {
  DeviceView<double> view = device_view<double>("ones", 3);
  Kokkos::deep_copy(view, 1.0);
  return view;
}

TEST(Views, AMirrorHoldsWhatIsCopiedToIt) {
  const DeviceView<double> view = ones();
  const HostView<double> mirror = mirror_of(view);
  Kokkos::deep_copy(mirror, view);
  EXPECT_EQ(mirror(2), 1);
}

TEST(Views, DISABLED_MissingCopy) { EXPECT_EQ(mirror_of(ones())(2), 1); }

TEST(Views, DISABLED_HostAccess) { EXPECT_EQ(ones()(2), 1); }

TEST(Views, DISABLED_AccessFromTheHostsThreads) {
  const DeviceView<double> view = ones();
  parallel_tasks("stray", 3, [&](Index n) { view(n) = 2; });
  EXPECT_EQ(view(0), 2);
}

}  // namespace
}  // namespace ridgepoint::test

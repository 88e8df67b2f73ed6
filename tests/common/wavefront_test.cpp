#include "common/parallel/wavefront.hpp"

#include <atomic>
#include <chrono>
#include <thread>

#include "common/parallel/threads.hpp"
#include "tests/support.hpp"

namespace ridgepoint::test {
namespace {

/// Counts the stages that each point has had. A point may have a stage only while all points within
/// reach have had the one before, and none has had the one after.
class StageCounter {
 public:
  StageCounter(const Box& whole, const Index3& reach)
      : whole_(whole), reach_(reach), stages_(whole.size()) {}

  void visit(Index stage, const Box& block) {
    for_each_point(intersect(block.grown(reach_), whole_), [&](const Index3& at) {
      const Index had = stages_[whole_.offset(at)];
      if (had != stage && (had != stage + 1 || block.contains(at))) ++faults_;
    });
    for_each_point(block, [&](const Index3& at) { ++stages_[whole_.offset(at)]; });
  }

  [[nodiscard]] Index faults() const { return faults_; }
  [[nodiscard]] Index points_with(Index stages) const {
    return std::count(stages_.begin(), stages_.end(), stages);
  }

 private:
  Box whole_;
  Index3 reach_;
  std::vector<std::atomic<Index>> stages_;
  std::atomic<Index> faults_ = 0;
};

TEST(Wavefront, VisitsEveryPointInOrderHoweverUnevenTheThreadsAre) {
  Dice dice(7);
  for (int trial = 0; trial < 36; ++trial) {
    const Index3 size = dice.triple(1, 12);
    const Box whole = box_of({1 + size[0] / 3, 2 * size[1], 5 * size[2]});
    const std::vector boxes(1 + trial % 4, whole);
    const Wavefront wavefront{boxes, dice.triple(1, 2), dice.triple(2, 6),
                              std::array{Heading::either, Heading::upward, Heading::either,
                                         Heading::downward, Heading::either}[trial % 5]};
    const Heading slow = std::array{Heading::upward, Heading::downward, Heading::either}[trial % 3];
    StageCounter counter(whole, wavefront.reach);
    run_wavefront(wavefront, thread_count(), [&](Index stage, const Box& block, Heading heading) {
      if (heading == slow && stage == 0) std::this_thread::sleep_for(std::chrono::microseconds(20));
      counter.visit(stage, block);
    });
    EXPECT_EQ(counter.faults(), 0) << trial;
    EXPECT_EQ(counter.points_with(std::ssize(boxes)), whole.size()) << trial;
  }
}

}  // namespace
}  // namespace ridgepoint::test

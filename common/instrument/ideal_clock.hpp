// How long the main loop would take if messages took no time.
//
// Each rank has such a clock. It runs while the rank is in a main loop, except while that waits for
// the messages of an Exchange. Each message carries its sender's reading, and the receiver's clock
// moves on to that if it is behind. Collective calls carry none, so they count in full.
#pragma once

#include <algorithm>
#include <chrono>

namespace ridgepoint {

class IdealClock {
 public:
  void start() {
    since_ = Clock::now();
    is_running_ = true;
  }
  void stop() {
    seconds_ = reading();
    is_running_ = false;
  }

  [[nodiscard]] double reading() const {
    return seconds_ +
           (is_running_ ? std::chrono::duration<double>(Clock::now() - since_).count() : 0);
  }

  /// After a wait that began at the reading `before`, for messages of which the last was `sent`.
  void skip_wait(double before, double sent) {
    if (!is_running_) return;
    seconds_ = std::max(before, sent);
    since_ = Clock::now();
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool is_running_ = false;
  double seconds_ = 0;
  Clock::time_point since_;
};

inline IdealClock& ideal_clock() {
  static IdealClock clock;
  return clock;
}

}  // namespace ridgepoint

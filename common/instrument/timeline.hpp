// One rank's regions and messages as they happened, in bounded memory.
#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

namespace ridgepoint {

class Timeline {
 public:
  using Clock = std::chrono::steady_clock;

  /// In place of a region's number: a batch of messages, from its first call until it is complete.
  static constexpr std::int64_t messages = -1;

  struct Event {
    std::int64_t region;
    std::int64_t begin;  ///< ns from the start
    std::int64_t end;
  };

  /// Starts now. Of more than `capacity` events it keeps the first and the last, half and half.
  /// A region is added when it ends, so those that remain are still nested.
  void start(std::size_t capacity) {
    *this = {};
    capacity_ = capacity;
    events_.reserve(capacity);
    origin_ = Clock::now();
  }

  void add(std::int64_t region, Clock::time_point begin, Clock::time_point end) {
    if (capacity_ == 0) return;
    const auto since = [&](Clock::time_point time) {
      return std::chrono::nanoseconds(time - origin_).count();
    };
    const Event event{region, since(begin), since(end)};
    if (events_.size() < capacity_) {
      events_.push_back(event);
    } else {
      events_[capacity_ / 2 + dropped_++ % (capacity_ - capacity_ / 2)] = event;
    }
  }

  [[nodiscard]] const std::vector<Event>& events() const { return events_; }  ///< in any order
  [[nodiscard]] std::size_t dropped() const { return dropped_; }

 private:
  std::size_t capacity_ = 0;
  std::size_t dropped_ = 0;
  Clock::time_point origin_;
  std::vector<Event> events_;
};

/// This process's. It records nothing until it is started.
inline Timeline& timeline() {
  static Timeline instance;
  return instance;
}

}  // namespace ridgepoint

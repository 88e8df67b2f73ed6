// Progress on stderr, with the time left: a bar on a terminal, sparse lines in a batch log.
#pragma once

#include <chrono>
#include <string>

#include "common/base/box.hpp"

namespace ridgepoint {

class Progress {
 public:
  /// Counts `item`s from `first` to `total`. Only one rank should be `visible`.
  Progress(std::string item, Index first, Index total, bool visible);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void update(Index done);

 private:
  std::string item_;
  Index first_;
  Index total_;
  bool visible_;
  bool terminal_;
  bool bar_drawn_ = false;
  double next_report_;  ///< seconds from the start
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace ridgepoint

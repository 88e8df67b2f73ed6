// The main loop of a miniapp that takes one step at a time: its timing, progress and checkpoints.
#pragma once

#include <filesystem>
#include <functional>

#include "common/app/checkpoint_clock.hpp"
#include "common/app/job.hpp"

namespace ridgepoint {

/// All its functions are collective.
struct TimeLoop {
  Index first = 0;  ///< the steps that have been taken already
  Index last = 0;
  CheckpointConfig checkpoint;
  std::function<void()> advance;

  /// What is due after a step that is not the last; returns whether to go on. If `saving`, it has
  /// to check the state, because one that has blown up would only replace a good checkpoint.
  std::function<bool(bool saving)> attend;

  std::function<void(const std::filesystem::path&)> save;
  std::function<void(double seconds)> timed;  ///< optional: told each step's time on this rank
};

struct LoopEnd {
  double seconds = 0;   ///< of the slowest rank
  std::string stopped;  ///< for Outcome::stopped
};

/// Each step, with what is due after it, is a region named "step".
LoopEnd run_time_loop(const Job& job, const TimeLoop& loop);

}  // namespace ridgepoint

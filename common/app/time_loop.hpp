// The main loop of every miniapp: its timing, progress and checkpoints.
#pragma once

#include <filesystem>
#include <functional>

#include "common/app/checkpoint_clock.hpp"
#include "common/app/job.hpp"

namespace ridgepoint {

/// All its functions are collective, and only `advance` is needed.
struct TimeLoop {
  const char* region = "step";  ///< each turn is a region of this name
  const char* item = "step";    ///< what the progress counts
  Index first = 0;              ///< the steps that have been taken already
  Index last = 0;
  bool in_lockstep = false;  ///< the ranks wait for each other before each turn, outside the timing

  /// Takes one step or more from the given one, but none past `last`. Returns the step reached.
  std::function<Index(Index step)> advance;

  /// What is due after a turn that is not the last; returns whether to go on. If `saving`, it has
  /// to check the state, because one that has blown up would only replace a good checkpoint.
  std::function<bool(bool saving)> after_step;

  CheckpointConfig checkpoint;
  std::function<void(const std::filesystem::path&)> save;
  std::function<void(double seconds)> timed;  ///< told each turn's time on this rank
};

struct LoopEnd {
  double seconds = 0;   ///< of the slowest rank
  std::string stopped;  ///< for Outcome::stopped
};

/// Where a loop runs. The shots of a survey have folders of their own, but share a clock.
struct LoopSetting {
  const Comm& comm;
  std::filesystem::path folder;
  CheckpointClock& clock;
  std::function<void(Index step)> report;  ///< the progress
};

LoopEnd run_time_loop(const LoopSetting& setting, const TimeLoop& loop);

/// On all the job's ranks, and in its folder.
LoopEnd run_time_loop(const Job& job, const TimeLoop& loop);

}  // namespace ridgepoint

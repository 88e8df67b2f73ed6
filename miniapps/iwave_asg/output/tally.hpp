// The results of many shots, added up: first in each group of ranks, then over the groups.
#pragma once

#include <filesystem>

#include "common/parallel/groups.hpp"
#include "miniapps/iwave_asg/shot.hpp"

namespace ridgepoint::iwave {

struct Tally {
  ShotResult total;  ///< with the worst of each check
  Index finished = 0;
  Index run_now = 0;  ///< shots that this invocation has worked on

  /// `number` is 0 for a lone shot, whose results then stand as they are.
  void add(Index number, const ShotResult& shot);

  /// Collective.
  void merge(const Groups& groups);
};

/// Marks a shot of a survey as done, so that a restart passes over it.
inline constexpr const char* finished_name = "finished.h5";

// Both are collective.
void write_finished(const Comm& comm, const std::filesystem::path& file, const Identity& identity,
                    const ShotResult& shot);
ShotResult read_finished(const Comm& comm, const std::filesystem::path& file,
                         const Identity& identity);

}  // namespace ridgepoint::iwave

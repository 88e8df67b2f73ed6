// The results of many shots, added up: first in each group of ranks, then over the groups.
#pragma once

#include <filesystem>

#include "common/app/checkpoint.hpp"
#include "common/app/output_folder.hpp"
#include "common/parallel/groups.hpp"
#include "miniapps/iwave_asg/shared_shot_setup.hpp"

namespace ridgepoint::iwave {

/// The folder of a survey's shot. Its name counts from 1.
inline std::string shot_folder_name(Index shot) { return fmt::format("shot_{:06}", shot + 1); }

struct Tally {
  ShotResult total;  ///< with the worst of each check
  Index finished = 0;
  Index run_now = 0;  ///< shots that this invocation has worked on

  /// `number` is 0 for a lone shot, whose results then stand as they are.
  void add(Index number, const ShotResult& shot);

  /// Collective.
  void merge(const Groups& groups);
};

// Both are collective.
void write_finished(const Comm& comm, const std::filesystem::path& file, const Identity& identity,
                    const ShotResult& shot);
ShotResult read_finished(const Comm& comm, const std::filesystem::path& file,
                         const Identity& identity);

}  // namespace ridgepoint::iwave

// A run's folder, and which of the files in it are the run's own.
//
// A file is the run's if the run has listed it: in a journal while it goes on, and in run.json once
// it has ended. Only such files are ever removed. Nothing here is collective.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint {

inline constexpr const char* record_name = "run.json";
inline constexpr const char* summary_name = "summary.txt";

/// The pattern of a number with at least six digits, as in the names of snapshots.
inline constexpr const char* step_digits = "[0-9][0-9][0-9][0-9][0-9]+([0-9])";

/// The mark of a finished part of a run, which a restart skips.
inline constexpr const char* finished_name = "finished.h5";

struct OutputFolder {
  std::filesystem::path path;

  /// Of the names that a run may write, in the shell's extended syntax.
  std::vector<std::string> patterns;

  /// The files that have such names, whoever wrote them, in order.
  [[nodiscard]] std::vector<std::string> matching_files() const;

  /// The files that the run wrote, in order. It may have been a run of another miniapp.
  [[nodiscard]] std::vector<std::string> files() const;

  [[nodiscard]] bool has_ended() const;
  [[nodiscard]] bool has_begun() const;
  [[nodiscard]] bool has_saved_state() const;  ///< which a restart could go on from

  /// Removes the earlier run, or for a `restart` only its record, and starts the journals.
  void begin(bool restart) const;

  /// Removes the results that are named after a later step, as in snapshot_000020.h5.
  void remove_steps_after(Index step) const;

  /// Once run.json lists the files.
  void remove_journals() const;
};

}  // namespace ridgepoint

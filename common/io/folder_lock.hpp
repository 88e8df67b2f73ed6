// Makes one process the owner of a folder, on any file system.
//
// flock is missing or local to a node on many Lustre and NFS mounts, but all of them can create a
// file exclusively. Such a file outlives a process that is killed, so it also has to show whether
// its owner is alive. It names the process, which settles that at once on the same machine. For
// other machines, a thread rewrites a counter in it every second.
#pragma once

#include <filesystem>
#include <string>
#include <thread>

#include "common/parallel/comm.hpp"

namespace ridgepoint {

class FolderLock {
 public:
  /// Creates the folder if need be. It is bad input if a living process owns it. A process whose
  /// lock is taken away, as after a long suspension, ends at once.
  explicit FolderLock(const std::filesystem::path& folder);

  /// Also removes the folders that it has created, if they are empty.
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  /// Whether the last owner was killed.
  [[nodiscard]] bool was_abandoned() const { return was_abandoned_; }

 private:
  void remove_created_folders() const;

  std::filesystem::path folder_;
  std::filesystem::path existed_;  ///< the deepest folder on the way to it that was there before
  bool was_abandoned_ = false;
  std::jthread heartbeat_;
};

/// Refuses a folder, locked by the root, that is another folder to some rank. Collective.
void require_shared_folder(const Comm& comm, const std::filesystem::path& folder);

}  // namespace ridgepoint

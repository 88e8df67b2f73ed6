// One invocation of a miniapp: its ranks, options and deck, its messages and its folder.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "common/app/options.hpp"
#include "common/app/output_folder.hpp"
#include "common/deck/deck.hpp"
#include "common/io/folder_lock.hpp"
#include "common/parallel/comm.hpp"

namespace ridgepoint {

/// The root reads the file, so that a large job does not open it from every rank. Collective.
deck::Node load_deck(const Comm& comm, const std::filesystem::path& file,
                     std::span<const std::string> settings, const deck::Schema& keys);

class Job {
 public:
  /// Takes over the --out folder. Refuses one that another job is using, that the ranks do not
  /// share, or that already holds a run, which it knows by the patterns in `outputs`. Collective.
  Job(std::string app, Comm comm, Options options, deck::Node deck,
      std::vector<std::string> outputs);

  [[nodiscard]] const Comm& comm() const { return comm_; }
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const deck::Node& deck() const { return deck_; }

  // Only the root's messages count. They are held back until the input has proved good, so that
  // a refusal is the only thing that a user sees.
  void warn(const std::string& text);
  void note(const std::string& text);
  void release_messages();
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  /// Clears the run that is to be overwritten, and releases the messages.
  /// Collective.
  void begin_output();

  /// Without --out, valid only after begin_output().
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path; }

  [[nodiscard]] const OutputFolder& output() const { return folder_; }

 private:
  void say(const std::string& line);
  void take_folder();
  void check_folder(bool keeps_checkpoints) const;

  std::string app_;
  Comm comm_;
  Options options_;
  deck::Node deck_;
  OutputFolder folder_;
  std::unique_ptr<FolderLock> lock_;  ///< the root's
  std::vector<std::string> warnings_;
  std::string held_back_;
  bool released_ = false;
};

}  // namespace ridgepoint

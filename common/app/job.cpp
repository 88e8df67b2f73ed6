#include "common/app/job.hpp"

#include <algorithm>

#include "common/app/checkpoint.hpp"
#include "common/app/trace.hpp"
#include "common/base/text.hpp"
#include "common/io/files.hpp"

namespace ridgepoint {

namespace fs = std::filesystem;

namespace {

void refuse_if_input(const deck::Node& node, const fs::path& output) {
  std::error_code missing;
  if (node.name == "file" && !node.scalar.empty() && fs::equivalent(node.file(), output, missing))
    throw node.error(
        "this run would replace its own input; move the file, or choose another --out");
  for (const deck::Node& child : node.children) refuse_if_input(child, output);
}

/// Creation is the test, because other jobs may start in the same second. The lock reports errors.
fs::path new_folder(const std::string& app) {
  const auto stem = fmt::format("runs/{}-{}", app, local_now("%Y%m%d-%H%M%S"));
  fs::path folder = stem;
  std::error_code error;
  for (int n = 2; !fs::create_directories(folder, error) && !error; ++n)
    folder = fmt::format("{}-{}", stem, n);
  return folder;
}

}  // namespace

deck::Node load_deck(const Comm& comm, const fs::path& file, std::span<const std::string> settings,
                     const deck::Schema& keys) {
  constexpr Index largest_deck_bytes = 16'000'000;
  std::string text;
  comm.on_root([&] { text = read_text(file, largest_deck_bytes); });
  comm.broadcast(text);
  return comm.together([&] { return deck::load(text, file, settings, keys); });
}

Job::Job(std::string app, Comm comm, Options options, deck::Node deck,
         std::vector<std::string> outputs)
    : app_(std::move(app)),
      comm_(std::move(comm)),
      options_(std::move(options)),
      deck_(std::move(deck)),
      folder_{options_.out, std::move(outputs)} {
  const bool keeps_checkpoints = std::ranges::count(folder_.patterns, checkpoint_name) > 0;
  folder_.patterns.insert(folder_.patterns.end(),
                          {record_name, summary_name, trace_name, checkpoint_name});
  if (options_.action != Options::Action::run || folder().empty()) return;
  comm_.on_root([&] {
    std::error_code ignored;
    if (fs::exists(folder(), ignored) && !fs::is_directory(folder()))
      throw bad_input("--out: '{}' is not a folder", folder().string());
    if (options_.restart && !fs::exists(folder(), ignored)) {
      throw bad_input("--restart: there is no folder '{}'; start the run without --restart",
                      folder().string());
    }
  });
  take_folder();
  comm_.on_root([&] { check_folder(keeps_checkpoints); });
  const bool was_killed_early = lock_ && (folder_.has_begun() || lock_->was_abandoned()) &&
                                !folder_.has_ended() && !folder_.has_saved_state();
  if (comm_.any(options_.restart && was_killed_early)) {
    note(
        "the run in this folder ended before its first checkpoint, so it starts from the "
        "beginning");
    options_.restart = false;
  }
}

void Job::say(const std::string& line) {
  if (comm_.is_root()) held_back_ += line + "\n";
  if (released_) release_messages();
}

void Job::warn(const std::string& text) {
  warnings_.push_back(text);
  say("warning: " + text);
}

void Job::note(const std::string& text) {
  if (!options_.quiet) say("note: " + text);
}

void Job::release_messages() {
  fmt::print(stderr, "{}", held_back_);
  held_back_.clear();
  released_ = true;
}

void Job::take_folder() {
  comm_.on_root([&] { lock_ = std::make_unique<FolderLock>(folder()); });
  require_shared_folder(comm_, folder());
}

void Job::check_folder(bool keeps_checkpoints) const {
  const std::vector<std::string> held = folder_.matching_files();
  if (!held.empty() && !options_.overwrite && !options_.restart) {
    const bool has_ended = folder_.has_ended() && std::ranges::none_of(held, [](auto& name) {
                             return name.ends_with(checkpoint_name);
                           });
    throw bad_input(
        "--out: '{}' already holds a run ({}); choose another folder, {}or replace the run with "
        "--overwrite",
        folder().string(), held.front(),
        has_ended || !keeps_checkpoints ? "" : "continue the run with --restart, ");
  }
  for (const auto& names : {held, folder_.files()}) {
    for (const std::string& name : names) refuse_if_input(deck_, folder() / name);
  }
}

void Job::begin_output() {
  if (folder().empty()) {
    std::string name = comm_.is_root() ? new_folder(app_).string() : "";
    comm_.broadcast(name);
    folder_.path = name;
    take_folder();
  }
  comm_.on_root([&] { folder_.begin(options_.restart); });
  start_journals();
  release_messages();
}

}  // namespace ridgepoint

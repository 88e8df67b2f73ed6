#include "common/app/job.hpp"

#include <fmt/chrono.h>
#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "common/io/files.hpp"

namespace ridgepoint {

namespace fs = std::filesystem;

Job::Job(std::string app, Comm comm, Options options, deck::Node deck,
         std::vector<std::string> outputs)
    : app_(std::move(app)),
      comm_(std::move(comm)),
      options_(std::move(options)),
      deck_(std::move(deck)),
      outputs_(std::move(outputs)),
      folder_(options_.out) {
  outputs_.insert(outputs_.end(), {"run.json", "summary.txt"});
  if (options_.action == Options::Action::run) comm_.on_root([&] { check_folder(); });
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

std::vector<std::string> Job::files() const {
  std::vector<std::string> names;
  if (!fs::is_directory(folder_)) return names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    const std::string name = entry.path().filename();
    const auto matches = [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), name.c_str(), 0) == 0 ||
             fnmatch(partial_name(pattern).c_str(), name.c_str(), 0) == 0;
    };
    if (std::ranges::any_of(outputs_, matches)) names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

void Job::check_folder() const {
  std::error_code ignored;
  if (!fs::exists(folder_, ignored)) return;
  if (!fs::is_directory(folder_)) throw bad_input("--out: '{}' is not a folder", folder_.string());
  if (const auto held = files(); !held.empty() && !options_.overwrite) {
    throw bad_input(
        "--out: '{}' already holds a run ({}); choose another folder, or replace the "
        "run with --overwrite",
        folder_.string(), held.front());
  }
}

void Job::create_folder() {
  std::error_code error;
  if (folder_.empty()) {
    const auto stem =
        fmt::format("runs/{}-{:%Y%m%d-%H%M%S}", app_, fmt::localtime(std::time(nullptr)));
    folder_ = stem;
    // Creation is the test, because other jobs may start in the same second.
    for (int n = 2; !fs::create_directories(folder_, error) && !error; ++n) {
      folder_ = fmt::format("{}-{}", stem, n);
    }
  } else {
    fs::create_directories(folder_, error);
  }
  if (!error && access(folder_.c_str(), W_OK | X_OK) != 0) {
    error = {errno, std::generic_category()};
  }
  if (error) {
    throw failure("cannot write to the folder '{}': {}; choose another with --out",
                  folder_.string(), error.message());
  }
}

void Job::begin_output() {
  comm_.on_root([&] {
    check_folder();
    create_folder();
    for (const std::string& name : files()) fs::remove(folder_ / name);
  });
  std::string name = folder_;
  comm_.broadcast(name);
  folder_ = name;
  release_messages();
}

}  // namespace ridgepoint

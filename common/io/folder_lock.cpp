#include "common/io/folder_lock.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <condition_variable>
#include <fstream>
#include <mutex>
#include <sstream>
#include <utility>

#include "common/base/text.hpp"

namespace ridgepoint {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr const char* lock_name = ".ridgepoint.lock";
constexpr auto heartbeat_period = 1s;

/// An owner on another machine is dead if its counter stands still for so long.
constexpr auto longest_silence = 20s;

/// No clocks differ by so much, so an older lock need not be watched.
constexpr auto certainly_dead = 1h;

/// Nothing if there is no such file. NFS fetches a file anew whenever it is opened.
std::optional<std::string> contents(const fs::path& file) {
  std::ifstream stream(file);
  if (!stream) return std::nullopt;
  return std::string(std::istreambuf_iterator<char>(stream), {});
}

/// In clock ticks since the machine started; empty if the process has ended.
std::string start_time(const std::string& pid) {
  const std::string stat = contents("/proc/" + pid + "/stat").value_or("");
  const auto fields = split(stat.substr(stat.rfind(')') + 1), ' ');  // [1] is the third
  return fields.size() > 20 && fields[1] != "Z" ? fields[20] : "";
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

struct Owner {
  std::string host;
  std::string pid;
  std::string machine;  ///< tells apart boots and containers, whose process numbers are their own
  std::string started;

  static Owner this_process() {
    std::error_code ignored;
    const std::string boot(trim(contents("/proc/sys/kernel/random/boot_id").value_or("")));
    return {host_name(), std::to_string(getpid()),
            boot + fs::read_symlink("/proc/self/ns/pid", ignored).string(), start_time("self")};
  }

  static Owner of(const std::string& text) {
    Owner owner;
    std::istringstream(text) >> owner.host >> owner.pid >> owner.machine >> owner.started;
    return owner;
  }

  [[nodiscard]] std::string line() const {
    return fmt::format("{} {} {} {}\n", host, pid, machine, started);
  }
};

/// Returns errno, or 0.
int write_lock(const fs::path& file, int flags, Index beat) {
  const std::string text = Owner::this_process().line() + std::to_string(beat) + "\n";
  const int descriptor = open(file.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
  if (descriptor < 0) return errno;
  const int error = write(descriptor, text.data(), text.size()) < 0 ? errno : 0;
  return close(descriptor) == 0 ? error : errno;
}

bool is_ours(const fs::path& file) {
  return contents(file).value_or("").starts_with(Owner::this_process().line());
}

/// Whether the owner that wrote `seen` is alive, or the lock has changed hands since.
bool is_alive(const fs::path& file, const std::string& seen) {
  const Owner owner = Owner::of(seen);
  const Owner us = Owner::this_process();
  const bool is_local = owner.host == us.host && owner.machine == us.machine;
  // /proc may hide other users' processes.
  if (is_local && !owner.started.empty() && start_time(owner.pid) == owner.started) return true;
  if (is_local && !owner.started.empty() && access(file.c_str(), W_OK) == 0) return false;
  std::error_code gone;
  const auto written = fs::last_write_time(file, gone);
  if (!gone && fs::file_time_type::clock::now() - written > certainly_dead) return false;
  bool has_told = false;
  for (const auto end = Clock::now() + longest_silence; Clock::now() < end;) {
    if (const auto now = contents(file); now != seen) return now.has_value();
    std::this_thread::sleep_for(50ms);
    if (Clock::now() > end - longest_silence + 3 * heartbeat_period &&
        !std::exchange(has_told, true))
      fmt::print(stderr, "note: waiting {} s to be sure that the job on {} has left this folder\n",
                 longest_silence.count(), owner.host);
  }
  return false;
}

/// Returns whether it has removed a dead owner's lock. Two processes may find that lock at once,
/// and the slower must not remove the faster one's new lock. So the removal has a lock of its own.
bool acquire(const fs::path& file) {
  for (bool was_abandoned = false;;) {
    std::error_code no_folder;
    fs::create_directories(file.parent_path(), no_folder);
    int error = write_lock(file, O_CREAT | O_EXCL, 0);
    if (error == 0) return was_abandoned;
    if (error == ENOENT && !no_folder) continue;  // the last owner has just removed the folder
    if (error != EEXIST) {
      if (no_folder) error = no_folder.value();
      if (std::error_code ignored; fs::is_empty(file, ignored)) fs::remove(file, ignored);
      throw failure("cannot write to the folder '{}': {}; choose another with --out",
                    file.parent_path().string(), std::generic_category().message(error));
    }
    const std::optional<std::string> seen = contents(file);
    if (!seen && !fs::exists(fs::symlink_status(file))) continue;
    if (!seen || is_alive(file, *seen)) {
      const Owner owner = Owner::of(contents(file).value_or(""));
      throw bad_input(
          "--out: '{}' is in use by another job{}; wait until that has ended, or choose another "
          "folder",
          file.parent_path().string(),
          owner.pid.empty() ? "" : fmt::format(" (process {} on {})", owner.pid, owner.host));
    }
    const fs::path removal = file.string() + "+";
    acquire(removal);
    if (contents(file) == seen) was_abandoned = fs::remove(file);
    fs::remove(removal);
  }
}

void beat_until_stopped(const std::stop_token& stop, const fs::path& file) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never;
  for (Index beat = 1;
       !never.wait_for(lock, stop, heartbeat_period, [&] { return stop.stop_requested(); });
       ++beat) {
    // A file server that fails for a moment has not taken the lock away.
    const std::optional<std::string> text = contents(file);
    if (text ? text->starts_with(Owner::this_process().line()) : errno != ENOENT) {
      if (text) write_lock(file, 0, beat);
      continue;
    }
    fmt::print(stderr,
               "{}: error: the folder '{}' has been removed, or taken over by another job\n",
               program_invocation_short_name, file.parent_path().string());
    std::_Exit(static_cast<int>(Status::failure));
  }
}

}  // namespace

FolderLock::FolderLock(const fs::path& folder) : folder_(folder), existed_(folder) {
  std::error_code ignored;
  while (existed_.has_relative_path() && !fs::exists(existed_, ignored))
    existed_ = existed_.parent_path();
  try {
    was_abandoned_ = acquire(folder / lock_name);
  } catch (const Error& error) {
    if (error.status() == Status::failure) remove_created_folders();
    throw;
  }
  heartbeat_ = std::jthread(beat_until_stopped, folder / lock_name);
}

FolderLock::~FolderLock() {
  heartbeat_ = {};
  std::error_code ignored;
  if (is_ours(folder_ / lock_name)) fs::remove(folder_ / lock_name, ignored);
  remove_created_folders();
}

void FolderLock::remove_created_folders() const {
  for (fs::path folder = folder_; folder != existed_; folder = folder.parent_path())
    rmdir(folder.c_str());
}

void require_shared_folder(const Comm& comm, const fs::path& folder) {
  constexpr auto longest_delay = 3s;  // of a file server's caches
  std::string owner = Owner::this_process().line();
  comm.broadcast(owner);
  comm.together([&] {
    for (const auto end = Clock::now() + longest_delay; Clock::now() < end;) {
      if (contents(folder / lock_name).value_or("").starts_with(owner)) return;
      std::this_thread::sleep_for(100ms);
    }
    throw bad_input(
        "--out: rank {} on {} does not see the same folder '{}' as rank 0 on {}, as happens with "
        "node-local scratch; choose a folder on a file system that all nodes share",
        comm.rank(), host_name(), folder.string(), Owner::of(owner).host);
  });
}

}  // namespace ridgepoint

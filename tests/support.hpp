// What many unit tests need.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <string>

#include "common/base/box.hpp"
#include "common/base/hash.hpp"
#include "common/parallel/comm.hpp"

namespace ridgepoint::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// The message of the error that `task` throws, which must have this status.
template <class Task>
std::string refusal(Task task, Status status = Status::bad_input) {
  try {
    task();
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), status) << error.what();
    return error.what();
  }
  return "(nothing was thrown)";
}

/// Seeded, and the same on every rank and machine.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : seed_(seed) {}

  Index between(Index least, Index most) {
    return least + static_cast<Index>(hash_pair(seed_, count_++) % (most - least + 1));
  }
  Index3 triple(Index least, Index most) {
    return {between(least, most), between(least, most), between(least, most)};
  }
  bool toss() { return between(0, 1) == 1; }

 private:
  std::uint64_t seed_;
  std::uint64_t count_ = 0;
};

/// A folder that all ranks share for the length of a test. Collective.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "ridgepoint-XXXXXX";
    if (Comm::world().is_root()) {
      EXPECT_NE(mkdtemp(name.data()), nullptr);
    }
    Comm::world().broadcast(name);
    path_ = name;
  }
  ~ScratchFolder() {
    Comm::world().barrier();
    if (Comm::world().is_root()) std::filesystem::remove_all(path_);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace ridgepoint::test

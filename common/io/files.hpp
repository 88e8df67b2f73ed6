// Whole files. One that is written appears complete under its name, or not at all.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "common/base/box.hpp"

namespace ridgepoint {

/// The size of an input file. It is bad input if that is not a file that can be read.
Index input_size(const std::filesystem::path& file);

/// The contents of an input file or pipe of at most `most_bytes`.
std::string read_text(const std::filesystem::path& file, Index most_bytes);

/// Up to `count` bytes from `offset` on: fewer where the file ends.
std::string read_bytes(const std::filesystem::path& file, Index offset, Index count);

/// The name under which `file` is written until it is complete.
std::filesystem::path partial_name(const std::filesystem::path& file);

/// Whether this is a partial file, or a lock file that MPI has named after one.
bool is_partial(const std::filesystem::path& file);

/// Claims disk space for the first `bytes` of the partial file, where the file system can. MPI
/// libraries do not all report a full disk, so it has to show before they write.
void reserve_space(const std::filesystem::path& file, Index bytes);

/// Flushes the partial file to the disk, and gives it its name.
void publish(const std::filesystem::path& file);

void discard_partial(const std::filesystem::path& file) noexcept;

/// Discards the partial file, and throws a failure with the reason in `errno`.
[[noreturn]] void give_up_writing(const std::filesystem::path& file);

void write_text(const std::filesystem::path& file, std::string_view text);

/// A name under which MPI-IO can open a file, for as long as this object lives. Open MPI 4 overruns
/// a buffer on a long path, and ROMIO reads a colon as the end of a file system's name; such
/// paths go through an open descriptor of their folder.
class MpiFileName {
 public:
  explicit MpiFileName(const std::filesystem::path& file);
  ~MpiFileName();
  MpiFileName(const MpiFileName&) = delete;
  MpiFileName& operator=(const MpiFileName&) = delete;

  [[nodiscard]] const char* c_str() const { return name_.c_str(); }

 private:
  std::string name_;
  int folder_ = -1;
};

}  // namespace ridgepoint

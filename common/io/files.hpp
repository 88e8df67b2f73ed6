// Whole files. One that is written appears complete under its name, or not at all.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint {

/// The size of an input file. It is bad input if that is not a file that can be read.
Index input_size(const std::filesystem::path& file);

/// The contents of an input file or pipe of at most `most_bytes`.
std::string read_text(const std::filesystem::path& file, Index most_bytes);

/// Up to `count` bytes from `offset` on: fewer where the file ends.
std::string read_bytes(const std::filesystem::path& file, Index offset, Index count);

/// The input files that this process has opened so far.
std::vector<std::filesystem::path> opened_inputs();

/// The name under which `file` is written until it is complete.
std::filesystem::path partial_name(const std::filesystem::path& file);

/// The ending of a partial file, or of a lock file that MPI has named after one, as a pattern.
inline constexpr const char* partial_pattern = ".partial?(-*.lock|.locktest.*)";

bool is_partial(const std::filesystem::path& file);

/// Claims disk space for the first `bytes` of the partial file, where the file system can. MPI
/// libraries do not all report a full disk, so it has to show before they write.
void reserve_space(const std::filesystem::path& file, Index bytes);

/// A folder's journal lists the files in it that a run has written, one on each line.
inline constexpr const char* journal_name = ".written";

/// From now on, publish() enters each file in the journal of its folder. A file that has that name
/// already, but is not in the journal, is someone else's: it is moved aside to NAME.kept.
void start_journals();

void remove_if_listed(const std::filesystem::path& file);
std::vector<std::string> read_journal(const std::filesystem::path& folder);
void add_to_journal(const std::filesystem::path& folder, const std::vector<std::string>& names);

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

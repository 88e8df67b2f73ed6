#include "common/io/files.hpp"

#include <fcntl.h>
#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <limits>
#include <memory>
#include <set>
#include <system_error>

#include "common/base/error.hpp"
#include "common/base/text.hpp"

namespace ridgepoint {
namespace {

namespace fs = std::filesystem;

using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

Stream open_stream(const fs::path& file, const char* mode) {
  return {std::fopen(file.c_str(), mode), std::fclose};
}

std::string last_error() { return std::generic_category().message(errno); }

/// What the process has done with files. Only its main thread opens them.
struct History {
  std::set<fs::path> inputs;
  bool keeps_journals = false;
};

History& history() {
  static History the_history;
  return the_history;
}

Stream open_input(const fs::path& file) {
  Stream stream = open_stream(file, "rb");
  if (!stream) throw bad_input("cannot read '{}': {}", file.string(), last_error());
  if (fs::is_directory(file)) throw bad_input("'{}' is a folder, not a file", file.string());
  history().inputs.insert(file);
  return stream;
}

std::string read_up_to(std::FILE* stream, Index count, const fs::path& file) {
  std::string bytes;
  while (std::ssize(bytes) < count && std::feof(stream) == 0) {
    const std::size_t had = bytes.size();
    bytes.resize(std::min<Index>(count, 2 * std::ssize(bytes) + 65536));
    bytes.resize(had + std::fread(&bytes[had], 1, bytes.size() - had, stream));
    if (std::ferror(stream) != 0)
      throw failure("cannot read '{}': {}", file.string(), last_error());
  }
  return bytes;
}

void enter_in_journal(const fs::path& file) {
  if (fs::exists(fs::symlink_status(file))) {
    if (std::ranges::count(read_journal(file.parent_path()), file.filename().string()) > 0) return;
    fs::path aside = file;
    while (fs::exists(fs::symlink_status(aside))) aside += ".kept";
    fs::rename(file, aside);
    fmt::print(stderr, "warning: no run has listed '{}' as its own, so it is kept as '{}'\n",
               file.string(), aside.string());
  }
  try {
    add_to_journal(file.parent_path(), {file.filename()});
  } catch (const Error&) {
    discard_partial(file);
    throw;
  }
}

}  // namespace

Index input_size(const fs::path& file) {
  if (fs::exists(file) && !fs::is_regular_file(file) && !fs::is_directory(file)) {
    throw bad_input("'{}' is a pipe or a device; save it as a file first", file.string());
  }
  open_input(file);
  return static_cast<Index>(fs::file_size(file));
}

std::string read_text(const fs::path& file, Index most_bytes) {
  std::string text = read_up_to(open_input(file).get(), most_bytes + 1, file);
  if (std::ssize(text) > most_bytes) {
    throw bad_input("'{}' is larger than the {} allowed for a file of this kind", file.string(),
                    with_prefix(static_cast<double>(most_bytes), "B"));
  }
  return text;
}

std::string read_bytes(const fs::path& file, Index offset, Index count) {
  const Stream stream = open_input(file);
  if (fseeko(stream.get(), offset, SEEK_SET) != 0) {
    throw failure("cannot read '{}': {}", file.string(), last_error());
  }
  return read_up_to(stream.get(), count, file);
}

std::vector<fs::path> opened_inputs() { return {history().inputs.begin(), history().inputs.end()}; }

fs::path partial_name(const fs::path& file) { return file.string() + ".partial"; }

bool is_partial(const fs::path& file) {
  return fnmatch(fmt::format("*{}", partial_pattern).c_str(), file.c_str(), FNM_EXTMATCH) == 0;
}

void start_journals() { history().keeps_journals = true; }

void remove_if_listed(const fs::path& file) {
  if (std::ranges::count(read_journal(file.parent_path()), file.filename().string()) > 0)
    fs::remove(file);
}

std::vector<std::string> read_journal(const fs::path& folder) {
  const Stream stream = open_stream(folder / journal_name, "rb");
  if (!stream) return {};
  return split(read_up_to(stream.get(), std::numeric_limits<Index>::max(), folder), '\n');
}

void add_to_journal(const fs::path& folder, const std::vector<std::string>& names) {
  const std::string text = names.empty() ? "" : join(names, "\n") + "\n";
  const Stream stream = open_stream(folder / journal_name, "ab");
  if (!stream || std::fputs(text.c_str(), stream.get()) < 0 || std::fflush(stream.get()) != 0)
    throw failure("cannot write to the folder '{}': {}", folder.string(), last_error());
}

void reserve_space(const fs::path& file, Index bytes) {
  const Stream stream = open_stream(partial_name(file), "ab");
  if (!stream) give_up_writing(file);
  if (fallocate(fileno(stream.get()), FALLOC_FL_KEEP_SIZE, 0, bytes) != 0 &&
      (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)) {
    give_up_writing(file);
  }
}

void publish(const fs::path& file) {
  if (history().keeps_journals) enter_in_journal(file);
  const Stream stream = open_stream(partial_name(file), "rb");
  if (!stream || fsync(fileno(stream.get())) != 0 ||
      std::rename(partial_name(file).c_str(), file.c_str()) != 0) {
    give_up_writing(file);
  }
  // The new name survives a power cut only once its folder is on the disk too.
  if (const Stream folder = open_stream(fs::absolute(file).parent_path(), "rb"))
    fsync(fileno(folder.get()));
}

void discard_partial(const fs::path& file) noexcept {
  std::error_code ignored;
  fs::remove(partial_name(file), ignored);
}

void give_up_writing(const fs::path& file) {
  const std::string reason = last_error();
  discard_partial(file);
  throw failure("cannot write '{}': {}", file.string(), reason);
}

void write_text(const fs::path& file, std::string_view text) {
  const Stream stream = open_stream(partial_name(file), "wb");
  if (!stream || std::fwrite(text.data(), 1, text.size(), stream.get()) != text.size() ||
      std::fflush(stream.get()) != 0) {
    give_up_writing(file);
  }
  publish(file);
}

MpiFileName::MpiFileName(const fs::path& file) : name_(file) {
  constexpr std::size_t longest_safe_path = 200;
  if (name_.size() <= longest_safe_path && name_.find(':') == std::string::npos) return;
  folder_ = open(fs::absolute(file).parent_path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (folder_ >= 0) name_ = fmt::format("/proc/self/fd/{}/{}", folder_, file.filename().string());
}

MpiFileName::~MpiFileName() {
  if (folder_ >= 0) close(folder_);
}

}  // namespace ridgepoint

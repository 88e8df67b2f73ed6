#include "common/io/shared_files.hpp"

#include "common/io/files.hpp"
#include "common/io/hints.hpp"

namespace ridgepoint {

namespace {

/// Its size and a few pieces of it, which tell a stale copy from the file in most cases.
std::string excerpt_of(const std::filesystem::path& file) {
  constexpr Index pieces = 8;
  constexpr Index piece_bytes = 1024;
  const Index size = input_size(file);
  std::string excerpt = std::to_string(size);
  for (Index n = 0; n < pieces; ++n)
    excerpt +=
        read_bytes(file, std::max<Index>(size - piece_bytes, 0) / (pieces - 1) * n, piece_bytes);
  return excerpt;
}

}  // namespace

void require_shared_file(const Comm& comm, const std::filesystem::path& file) {
  std::string excerpt;
  comm.on_root([&] { excerpt = excerpt_of(file); });
  comm.broadcast(excerpt);
  comm.together([&] {
    std::error_code ignored;
    if (comm.is_root() || (std::filesystem::exists(file, ignored) && excerpt_of(file) == excerpt))
      return;
    throw bad_input(
        "rank {} does not see the same file '{}' as rank 0; put it on a file system that all "
        "nodes share",
        comm.rank(), file.string());
  });
}

void write_in_rank_order(const Comm& comm, const std::filesystem::path& file,
                         std::string_view text) {
  const auto check = [&](int code) {
    comm.together([&] {
      if (code == MPI_SUCCESS) return;
      discard_partial(file);
      throw failure("cannot write '{}' through MPI-IO", file.string());
    });
  };
  const Index offset = comm.exscan(std::ssize(text));
  const Index size = comm.sum(std::ssize(text));
  comm.on_root([&] { reserve_space(file, size); });
  const MpiFileName name(partial_name(file));
  MPI_File handle = MPI_FILE_NULL;
  check(MPI_File_open(comm.handle(), name.c_str(), MPI_MODE_WRONLY, io_hints().info, &handle));
  const int written = MPI_File_write_at_all(
      handle, offset, text.data(), static_cast<int>(text.size()), MPI_BYTE, MPI_STATUS_IGNORE);
  const int closed = MPI_File_close(&handle);
  check(written == MPI_SUCCESS ? closed : written);
  comm.on_root([&] { publish(file); });
}

}  // namespace ridgepoint

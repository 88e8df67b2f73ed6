#include <algorithm>

#include "common/base/text.hpp"
#include "common/io/files.hpp"
#include "common/io/grid_file.hpp"
#include "common/io/hints.hpp"
#include "common/io/shared_files.hpp"

namespace ridgepoint {
namespace {

/// Reads a box, in the file's order, with one collective call. It counts in rows, so that the
/// count fits MPI's int.
std::vector<char> read_box(const Comm& comm, const std::filesystem::path& path,
                           const RawLayout& layout, const Box& box) {
  const auto check = [&](int code) {
    comm.together([&] {
      if (code != MPI_SUCCESS) throw failure("cannot read '{}' through MPI-IO", path.string());
    });
  };
  std::array<int, 3> sizes{};
  std::array<int, 3> counts{1, 1, 1};
  std::array<int, 3> starts{};
  const auto order = complete(layout.axes);
  for (std::size_t n = 0; n < 3; ++n) {
    sizes[n] = static_cast<int>(layout.points[order[n]]);
    if (box.empty()) continue;
    counts[n] = static_cast<int>(box.extent(order[n]));
    starts[n] = static_cast<int>(box.lo[order[n]]);
  }
  const MpiFileName name(path);
  MPI_File file = MPI_FILE_NULL;
  check(MPI_File_open(comm.handle(), name.c_str(), MPI_MODE_RDONLY, io_hints().info, &file));

  MPI_Datatype sample = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(sample_bytes(layout.type), MPI_BYTE, &sample);
  MPI_Type_commit(&sample);
  MPI_Datatype view = MPI_DATATYPE_NULL;
  MPI_Datatype row = MPI_DATATYPE_NULL;
  MPI_Type_create_subarray(3, sizes.data(), counts.data(), starts.data(), MPI_ORDER_FORTRAN, sample,
                           &view);
  MPI_Type_contiguous(counts[0], sample, &row);
  MPI_Type_commit(&view);
  MPI_Type_commit(&row);
  check(MPI_File_set_view(file, layout.header_bytes, sample, view, "native", io_hints().info));

  std::vector<char> bytes(box.size() * sample_bytes(layout.type));
  const int rows = box.empty() ? 0 : counts[1] * counts[2];
  const int code = MPI_File_read_all(file, bytes.data(), rows, row, MPI_STATUS_IGNORE);
  MPI_Type_free(&row);
  MPI_Type_free(&view);
  MPI_Type_free(&sample);
  MPI_File_close(&file);
  check(code);
  return bytes;
}

void check_size(const std::filesystem::path& file, const RawLayout& layout) {
  const auto found = static_cast<double>(input_size(file) - layout.header_bytes);
  // In floating point, because a header may claim more bytes than an integer holds.
  const double needed =
      static_cast<double>(box_of(layout.points).size()) * sample_bytes(layout.type);
  if (found == needed) return;
  const char* hint = "check the shape and the type, and that the file has no header";
  if (found < needed) hint = "the file is truncated, or has another shape or type";
  if (found == 2 * needed && layout.type == SampleType::float32)
    hint = "the size would be right if the values were float64";
  throw bad_input(
      "'{}' holds {:.0f} bytes of samples, but {} (x, y, z) values of {} bytes take {:.0f}; {}",
      file.string(), found, format_shape(layout.points), sample_bytes(layout.type), needed, hint);
}

}  // namespace

GridFile open_raw_grid(const Comm& comm, const std::filesystem::path& file, RawLayout layout) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::ranges::count(layout.axes, axis) == 0) layout.points[axis] = 1;
  }
  comm.on_root([&] { check_size(file, layout); });
  require_shared_file(comm, file);
  const auto read = [comm, file, layout](const Box& box) {
    auto values = decode_samples(read_box(comm, file, layout, box), layout.type, layout.big_endian);
    return to_xyz_order(std::move(values), box, layout.axes);
  };
  return {.format = "raw", .axes = layout.axes, .points = layout.points, .read = read};
}

}  // namespace ridgepoint

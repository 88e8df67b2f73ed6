#include "common/io/hdf5_handles.hpp"

#include <chrono>
#include <functional>
#include <numeric>
#include <thread>
#include <utility>

#include "common/io/hints.hpp"

namespace ridgepoint::hdf5 {
namespace {

std::vector<hsize_t> as_sizes(const Shape& shape) { return {shape.begin(), shape.end()}; }

Index product(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), Index{1}, std::multiplies{});
}

// Every later HDF5 call clears the error stack, so its innermost message is kept here.
std::string& latest_complaint() {
  static std::string text;
  return text;
}

herr_t keep_complaint(hid_t stack, void* /*unused*/) {
  const auto keep_innermost = [](unsigned depth, const H5E_error2_t* error, void*) -> herr_t {
    if (depth == 0 && error->desc != nullptr && latest_complaint().empty()) {
      latest_complaint() = error->desc;
    }
    return 0;
  };
  return H5Ewalk2(stack, H5E_WALK_UPWARD, keep_innermost, nullptr);
}

}  // namespace

Shape shape_of(const Index3& points) { return {points[2], points[1], points[0]}; }

Selection select_box(const Box& box) { return {{shape_of(box.lo), shape_of(box.extents())}}; }

Selection select_all(const Shape& shape) { return {{Shape(shape.size(), 0), shape}}; }

Selection select_slab(const Shape& shape, Index first, Index count) {
  if (count == 0) return {};
  Selection slab = select_all(shape);
  slab[0].start[0] = first;
  slab[0].count[0] = count;
  return slab;
}

Selection select_rows(std::span<const Index> rows, Index width) {
  Selection runs;
  for (const Index row : rows) {
    if (!runs.empty() && runs.back().start[0] + runs.back().count[0] == row) {
      ++runs.back().count[0];
    } else {
      runs.push_back({{row, 0}, {1, width}});
    }
  }
  return runs;
}

std::string library_version() {
  return fmt::format("{}.{}.{}", H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE);
}

bool is_hdf5(const std::filesystem::path& file) {
  silence_library();
  return H5Fis_hdf5(file.c_str()) > 0;
}

void silence_library() {
  H5Eset_auto2(H5E_DEFAULT, keep_complaint, nullptr);
  latest_complaint().clear();
}

std::string library_complaint() { return std::exchange(latest_complaint(), {}); }

void conclude_call(const Comm& comm, const std::optional<Error>& error) {
  using namespace std::chrono_literals;
  MPI_Request meeting = MPI_REQUEST_NULL;
  MPI_Ibarrier(comm.handle(), &meeting);
  const auto deadline = std::chrono::steady_clock::now() + 5s;
  for (int met = 0; error && met == 0; MPI_Test(&meeting, &met, MPI_STATUS_IGNORE)) {
    if (std::chrono::steady_clock::now() > deadline) throw Error(*error);
    std::this_thread::sleep_for(1ms);
  }
  {
    const Waiting waiting;
    MPI_Wait(&meeting, MPI_STATUS_IGNORE);
  }
  comm.together([&] {
    if (error) throw Error(*error);
  });
}

Handle parallel_access(const Comm& comm) {
  Handle access(H5Pcreate(H5P_FILE_ACCESS), H5Pclose);
  H5Pset_fapl_mpio(access, comm.handle(), io_hints().info);
  return access;
}

Handle dataspace(const Shape& shape) {
  if (shape.empty()) return {H5Screate(H5S_SCALAR), H5Sclose};
  return {H5Screate_simple(static_cast<int>(shape.size()), as_sizes(shape).data(), nullptr),
          H5Sclose};
}

Index size_of(const Selection& selection) {
  Index size = 0;
  for (const Block& block : selection) size += product(block.count);
  return size;
}

Transfer::Transfer(hid_t dataset, const Selection& part)
    : file_space(H5Dget_space(dataset), H5Sclose),
      memory_space(dataspace(part.size() == 1 ? part[0].count : Shape{size_of(part)})),
      properties(H5Pcreate(H5P_DATASET_XFER), H5Pclose) {
  H5Pset_dxpl_mpio(properties, H5FD_MPIO_COLLECTIVE);
  H5Sselect_none(file_space);
  if (size_of(part) == 0) H5Sselect_none(memory_space);
  for (const Block& block : part) {
    if (product(block.count) == 0) continue;
    H5Sselect_hyperslab(file_space, H5S_SELECT_OR, as_sizes(block.start).data(), nullptr,
                        as_sizes(block.count).data(), nullptr);
  }
}

}  // namespace ridgepoint::hdf5

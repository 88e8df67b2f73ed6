#include "miniapps/iwave_asg/setup/model_file.hpp"

#include "common/base/text.hpp"
#include "common/instrument/region.hpp"
#include "common/io/files.hpp"
#include "common/io/hdf5.hpp"

namespace ridgepoint::iwave {
namespace {

GridFile open_file(const Comm& comm, const Quantity& quantity, const Grid& grid) {
  const auto& file = std::get<ModelFile>(quantity.source);
  if (file.format == ModelFile::Format::raw) {
    RawLayout layout{.points = grid.points, .type = file.type, .big_endian = file.big_endian};
    if (!file.axes.empty()) layout.axes = file.axes;
    return open_raw_grid(comm, file.path, layout);
  }
  comm.on_root([&] {
    input_size(file.path);
    if (!hdf5::is_hdf5(file.path)) {
      throw bad_input("'{}' is not HDF5; for bare samples add 'format: raw'", file.path.string());
    }
  });
  return open_hdf5_grid(comm, file.path, file.dataset.value_or(quantity.name), !file.dataset,
                        file.axes);
}

void check_shape(const GridFile& file, const Grid& grid) {
  for (int axis = 0; axis < 3; ++axis) {
    if (file.points[axis] != 1 && file.points[axis] != grid.points[axis]) {
      throw bad_input("the file has the shape {} (x, y, z), but grid.points is {}",
                      format_shape(file.points), format_shape(grid.points));
    }
  }
}

std::vector<double> read_nodes(const GridFile& file, const Box& nodes) {
  const Region region("read");
  Box stored = nodes;
  for (int axis = 0; axis < 3; ++axis) {
    if (file.points[axis] == 1 && !nodes.empty()) stored = stored.with(axis, 0, 1);
  }
  std::vector<double> values = file.read(stored);
  if (stored == nodes) return values;
  std::vector<double> extruded;
  extruded.reserve(nodes.size());
  for_each_point(nodes, [&](Index3 at) {
    for (int axis = 0; axis < 3; ++axis) at[axis] = std::min(at[axis], file.points[axis] - 1);
    extruded.push_back(values[stored.offset(at)]);
  });
  return extruded;
}

}  // namespace

Sampler open_model_file(const Comm& comm, const Quantity& quantity, const Grid& grid,
                        bool broadcast) {
  try {
    const auto open = [&](const Comm& readers) { return open_file(readers, quantity, grid); };
    const GridFile file = broadcast ? open_through_root(comm, open) : open(comm);
    comm.together([&] { check_shape(file, grid); });
    return [file](const Box& nodes) { return read_nodes(file, nodes); };
  } catch (const Error& error) {
    throw Error(error.status(), quantity.where.error("{}", error.what()).what(),
                error.ranks_aware());
  }
}

}  // namespace ridgepoint::iwave

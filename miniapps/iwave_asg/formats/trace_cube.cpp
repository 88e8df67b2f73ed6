#include "miniapps/iwave_asg/formats/trace_cube.hpp"

#include <bit>
#include <cmath>
#include <memory>

#include "common/base/text.hpp"
#include "miniapps/iwave_asg/formats/trace_file.hpp"

namespace ridgepoint::iwave {
namespace {

// SU keeps its own floats where SEG-Y has CDP coordinates and line numbers.
constexpr int su_d1 = 181;
constexpr int su_f1 = 185;
constexpr int su_d2 = 189;
constexpr int su_f2 = 193;

/// Two header fields that rise or fall with x and with y.
using Fields = std::array<int, 2>;

/// Which trace holds which column of the model.
struct Columns {
  std::array<Index, 2> count{};  ///< in x and y
  int fast = 0;                  ///< the axis along which consecutive traces run
  std::array<bool, 2> reversed{};
  std::optional<Fields> keys;  ///< what the lines were found by

  [[nodiscard]] Index trace(Index i, Index j) const {
    const std::array at{reversed[0] ? count[0] - 1 - i : i, reversed[1] ? count[1] - 1 - j : j};
    return at[fast] + count[fast] * at[1 - fast];
  }
};

std::optional<Columns> find_lines(const TraceFile& file, const Fields& keys) {
  const Index traces = file.layout().traces();
  if (traces < 2) return std::nullopt;
  const TraceHeader first = file.header(0);
  const auto differs = [&](Index trace, int axis) {
    return file.header(trace)[keys[axis]] != first[keys[axis]];
  };
  if (differs(1, 0) == differs(1, 1)) return std::nullopt;

  Columns columns{.fast = differs(1, 0) ? 0 : 1, .keys = keys};
  const int slow = 1 - columns.fast;
  Index length = traces;  // of the first line, by bisection
  for (Index inside = 1; length - inside > 1;) {
    const Index middle = (inside + length) / 2;
    (differs(middle, slow) ? length : inside) = middle;
  }
  if (traces % length != 0) {
    throw bad_input(
        "'{}' is truncated, or is not a regular cube: its {} traces do not make lines of {}",
        file.name(), traces, length);
  }
  columns.count[columns.fast] = length;
  columns.count[slow] = traces / length;
  const TraceHeader last = file.header(traces - 1);
  for (const int axis : {0, 1}) columns.reversed[axis] = last[keys[axis]] < first[keys[axis]];
  return columns;
}

/// The pairs of fields that may hold a trace's x and y, best first.
std::vector<Fields> coordinate_fields(const TraceFile& file) {
  std::vector<Fields> fields{{SEGY_TR_GROUP_X, SEGY_TR_GROUP_Y},
                             {SEGY_TR_SOURCE_X, SEGY_TR_SOURCE_Y}};
  if (!file.layout().is_su) fields.insert(fields.begin(), {SEGY_TR_CDP_X, SEGY_TR_CDP_Y});
  return fields;
}

Columns find_columns(const TraceFile& file, const ModelFile& request,
                     const std::optional<Index3>& expected) {
  const Index traces = file.layout().traces();
  std::vector<Fields> candidates = coordinate_fields(file);
  if (!file.layout().is_su)
    candidates.insert(candidates.begin(), {SEGY_TR_CROSSLINE, SEGY_TR_INLINE});
  for (const Fields& keys : candidates) {
    const auto columns = find_lines(file, keys);
    // A single line is a section along x, whichever of its numbers runs.
    if (columns && columns->count[1 - columns->fast] > 1) return *columns;
  }
  if (traces > 1 && file.header(0)[SEGY_TR_OFFSET] != file.header(1)[SEGY_TR_OFFSET] &&
      !file.layout().is_su && file.header(0)[SEGY_TR_CROSSLINE] != 0 &&
      file.header(0)[SEGY_TR_CROSSLINE] == file.header(1)[SEGY_TR_CROSSLINE] &&
      file.header(0)[SEGY_TR_INLINE] == file.header(1)[SEGY_TR_INLINE]) {
    throw bad_input("'{}' has several offsets at one place, so it is no model", file.name());
  }
  const auto& shape = request.shape ? request.shape : expected;
  if (shape && (*shape)[0] * (*shape)[1] == traces) return {.count = {(*shape)[0], (*shape)[1]}};
  return {.count = {traces, 1}};
}

/// A cube that is turned against the axes has a spacing but no origin: it starts where the grid
/// does.
void measure_from_coordinates(const TraceFile& file, const Columns& columns, int axis,
                              GridFile& grid) {
  const Index last = columns.count[axis] - 1;
  const TraceHeader from = file.header(columns.trace(0, 0));
  const TraceHeader to = file.header(axis == 0 ? columns.trace(last, 0) : columns.trace(0, last));
  const auto metres = [&](const TraceHeader& header, int field) {
    return file.metres_per_unit() * header.scaled(field, SEGY_TR_SOURCE_GROUP_SCALAR);
  };
  for (const Fields& fields : coordinate_fields(file)) {
    const double along = metres(to, fields[axis]) - metres(from, fields[axis]);
    const double across = metres(to, fields[1 - axis]) - metres(from, fields[1 - axis]);
    if ((along == 0 && across == 0) || !has_lengths(from)) continue;
    grid.spacing[axis] = std::hypot(along, across) / static_cast<double>(last);
    if (along > 0 && across == 0) grid.origin[axis] = metres(from, fields[axis]);
    return;
  }
}

void measure(const TraceFile& file, const Columns& columns, GridFile& grid) {
  const TraceHeader first = file.header(0);
  if (file.sample_interval() > 0) {
    grid.spacing[2] = file.metres_per_unit() * file.sample_interval() / 1000;
    grid.origin[2] =
        file.metres_per_unit() * static_cast<std::int16_t>(first[SEGY_TR_DELAY_REC_TIME]);
  }
  for (const int axis : {0, 1}) measure_from_coordinates(file, columns, axis, grid);
  if (!file.layout().is_su) return;

  // Files converted from SEG-Y have integers in these fields, which make no sense as floats.
  const auto take = [&](int axis, int spacing_field, int origin_field) {
    const double spacing = shortest_decimal(std::bit_cast<float>(first[spacing_field]));
    const double origin = shortest_decimal(std::bit_cast<float>(first[origin_field]));
    if (!(spacing > 1e-6 && spacing < 1e6 && std::abs(origin) < 1e9)) return;
    grid.spacing[axis] = spacing;
    grid.origin[axis] = origin;
  };
  take(2, su_d1, su_f1);
  if (!grid.spacing[0]) take(0, su_d2, su_f2);
}

/// Every trace must have the keys of its row and its column.
void check_place(const TraceFile& file, const Columns& columns, const Box& box) {
  if (!columns.keys) return;
  const auto [x_key, y_key] = *columns.keys;
  std::vector<std::int32_t> x_values;
  for (Index i = box.lo[0]; i < box.hi[0]; ++i)
    x_values.push_back(file.header(columns.trace(i, 0))[x_key]);
  for (Index j = box.lo[1]; j < box.hi[1]; ++j) {
    const std::int32_t y_value = file.header(columns.trace(0, j))[y_key];
    for (Index i = box.lo[0]; i < box.hi[0]; ++i) {
      const TraceHeader header = file.header(columns.trace(i, j));
      if (header[x_key] == x_values[i - box.lo[0]] && header[y_key] == y_value) continue;
      throw bad_input(
          "'{}' is not a regular cube: trace {} has {} and {} in header bytes {} and {}, where "
          "{} and {} were expected",
          file.name(), columns.trace(i, j) + 1, header[x_key], header[y_key], x_key, y_key,
          x_values[i - box.lo[0]], y_value);
    }
  }
}

std::vector<double> read_box(const TraceFile& file, const Columns& columns, const Box& box) {
  std::vector<double> values;
  if (box.empty()) return values;
  check_place(file, columns, box);
  values.reserve(box.size());
  for_each_point(box.with(2, 0, 1), [&](const Index3& column) {
    const auto trace = file.samples(columns.trace(column[0], column[1]), box.lo[2], box.hi[2]);
    values.insert(values.end(), trace.begin(), trace.end());
  });
  return to_xyz_order(std::move(values), box, {2, 0, 1});
}

}  // namespace

GridFile open_trace_cube(const Comm& comm, const ModelFile& file,
                         const std::optional<Index3>& expected) {
  return comm.together([&] {
    const auto traces = std::make_shared<TraceFile>(file.path, file.format, file.big_endian);
    const Columns columns = find_columns(*traces, file, expected);
    GridFile grid{.format = traces->description(),
                  .axes = {2, columns.fast, 1 - columns.fast},
                  .points = {columns.count[0], columns.count[1], traces->layout().samples}};
    if (grid.points[1] == 1) grid.axes = {2, 0};
    measure(*traces, columns, grid);
    grid.read = [comm, traces, columns](const Box& box) {
      return comm.together([&] { return read_box(*traces, columns, box); });
    };
    return grid;
  });
}

}  // namespace ridgepoint::iwave

#include "miniapps/iwave_asg/formats/trace_columns.hpp"

#include <cmath>

namespace ridgepoint::iwave {
namespace {

MapPoint operator-(const MapPoint& a, const MapPoint& b) { return {a[0] - b[0], a[1] - b[1]}; }
double dot(const MapPoint& a, const MapPoint& b) { return a[0] * b[0] + a[1] * b[1]; }

MapPoint place_of(const TraceFile& file, const HeaderPair& fields, Index trace) {
  const TraceHeader header = file.header(trace);
  return {file.metres_per_unit() * header.scaled(fields[0], segy::coordinate_scalar),
          file.metres_per_unit() * header.scaled(fields[1], segy::coordinate_scalar)};
}

/// The best pair of fields that differs between the first trace and the last.
std::optional<HeaderPair> coordinate_fields(const TraceFile& file) {
  std::vector<HeaderPair> candidates{{segy::group_x, segy::group_y},
                                     {segy::source_x, segy::source_y}};
  if (!file.layout().is_su) candidates.insert(candidates.begin(), {segy::cdp_x, segy::cdp_y});
  for (const HeaderPair& fields : candidates) {
    if (has_lengths(file.header(0)) &&
        place_of(file, fields, 0) != place_of(file, fields, file.layout().traces() - 1))
      return fields;
  }
  return std::nullopt;
}

Columns in_lines(const TraceFile& file, Index length, int fast) {
  const Index traces = file.layout().traces();
  if (traces % length != 0) {
    throw bad_input(
        "'{}' is truncated, or is not a regular cube: its {} traces do not make lines of {}",
        file.name(), traces, length);
  }
  Columns columns{.fast = fast};
  columns.count[fast] = length;
  columns.count[1 - fast] = traces / length;
  return columns;
}

/// Nothing for a single line, which is a section along x whichever of its numbers runs. HeaderPair
/// that have other uses too count only if the second line starts as the first does.
std::optional<Columns> lines_by_numbers(const TraceFile& file, const HeaderPair& keys,
                                        bool have_other_uses) {
  const Index traces = file.layout().traces();
  // SU has floats in the place of the inline and crossline numbers.
  if (traces < 2 || (file.layout().is_su && !have_other_uses)) return std::nullopt;
  const TraceHeader first = file.header(0);
  const auto differs = [&](Index trace, int axis) {
    return file.header(trace)[keys[axis]] != first[keys[axis]];
  };
  if (differs(1, 0) == differs(1, 1)) return std::nullopt;
  const int fast = differs(1, 0) ? 0 : 1;
  Index length = traces;  // of the first line, by bisection
  for (Index inside = 1; length - inside > 1;) {
    const Index middle = (inside + length) / 2;
    (differs(middle, 1 - fast) ? length : inside) = middle;
  }
  if (length == traces || (have_other_uses && differs(length, fast))) return std::nullopt;
  Columns columns = in_lines(file, length, fast);
  columns.numbers = keys;
  for (const int axis : {0, 1})
    columns.reversed[axis] = file.header(traces - 1)[keys[axis]] < first[keys[axis]];
  return columns;
}

/// A line ends where the traces turn back.
Columns lines_by_coordinates(const TraceFile& file, const HeaderPair& fields) {
  const MapPoint start = place_of(file, fields, 0);
  Index length = 1;
  for (MapPoint last = start; length < file.layout().traces(); ++length) {
    const MapPoint next = place_of(file, fields, length);
    if (dot(next - last, last - start) < 0) break;
    last = next;
  }
  return in_lines(file, length, 0);
}

void measure(const TraceFile& file, const HeaderPair& fields, Columns& columns) {
  columns.origin = place_of(file, fields, columns.trace(0, 0));
  for (const int axis : {0, 1}) {
    const Index last = columns.count[axis] - 1;
    const MapPoint span =
        place_of(file, fields, axis == 0 ? columns.trace(last, 0) : columns.trace(0, last)) -
        columns.origin;
    for (const int c : {0, 1})
      columns.steps[axis][c] = span[c] / static_cast<double>(std::max<Index>(last, 1));
  }
}

/// Where the lines run along the map's axes, the coordinates say which is x and which way it rises.
void align_with_map(const TraceFile& file, const HeaderPair& fields, Columns& columns) {
  if (columns.count[1] > 1 && columns.runs_along(0, 1) && columns.runs_along(1, 0)) {
    std::swap(columns.count[0], columns.count[1]);
    std::swap(columns.reversed[0], columns.reversed[1]);
    if (columns.numbers) columns.numbers = HeaderPair{(*columns.numbers)[1], (*columns.numbers)[0]};
    columns.fast = 1 - columns.fast;
    measure(file, fields, columns);
  }
  for (const int axis : {0, 1}) {
    if (columns.runs_along(axis, axis) && columns.steps[axis][axis] < 0)
      columns.reversed[axis] = !columns.reversed[axis];
  }
  measure(file, fields, columns);
}

void check_numbers(const TraceFile& file, const Columns& columns, const HeaderPair& keys,
                   const Index3& column, bool evenly) {
  const Index trace = columns.trace(column[0], column[1]);
  for (const int axis : {0, 1}) {
    const auto number = [&](Index n) {
      return Index{file.header(axis == 0 ? columns.trace(n, 0) : columns.trace(0, n))[keys[axis]]};
    };
    const Index expected =
        evenly ? number(0) + column[axis] * (number(1) - number(0)) : number(column[axis]);
    if (const Index found = file.header(trace)[keys[axis]]; found != expected) {
      throw bad_input(
          "'{}' is not a regular cube: trace {} has {} in header byte {}, where {} was expected",
          file.name(), trace + 1, found, keys[axis], expected);
    }
  }
}

/// A trace may be off by a third of a step, or by the rounding of its header. A single line may be
/// crooked.
void check_coordinates(const TraceFile& file, const Columns& columns, const HeaderPair& fields,
                       const Index3& column) {
  const Index trace = columns.trace(column[0], column[1]);
  MapPoint off = place_of(file, fields, trace) - columns.origin;
  for (const int c : {0, 1})
    off[c] -= static_cast<double>(column[0]) * columns.steps[0][c] +
              static_cast<double>(column[1]) * columns.steps[1][c];
  TraceHeader unit{file.header(trace).bytes};
  unit.set(fields[0], 1);
  const double rounding =
      1.5 * file.metres_per_unit() * unit.scaled(fields[0], segy::coordinate_scalar);
  for (const MapPoint& step : columns.steps) {
    const double length = std::hypot(step[0], step[1]);
    if (std::abs(dot(off, step)) <= length * std::max(length / 3, rounding)) continue;
    throw bad_input(
        "'{}' is not a regular {}: trace {} lies {:.4g} m from its place among traces {:.4g} m "
        "apart; fill the gaps, or give 'spacing' to ignore the coordinates",
        file.name(), columns.count[1] > 1 ? "cube" : "line", trace + 1,
        std::abs(dot(off, step)) / length, length);
  }
}

}  // namespace

bool Columns::runs_along(int axis, int on_map) const {
  return std::abs(steps[axis][1 - on_map]) * static_cast<double>(count[axis] - 1) <
         std::abs(steps[axis][on_map]) / 4;
}

Columns find_columns(const TraceFile& file, const ModelFile& request,
                     const std::optional<Index3>& expected) {
  const Index traces = file.layout().traces();
  const auto same = [&](int field) { return file.header(0)[field] == file.header(1)[field]; };
  if (traces > 1 && !file.layout().is_su && !same(segy::offset) &&
      file.header(0)[segy::crossline_number] != 0 && same(segy::crossline_number) &&
      same(segy::inline_number))
    throw bad_input(
        "'{}' has several offsets at one place, so it holds seismic data rather than a model",
        file.name());

  const std::optional<HeaderPair> coordinates = coordinate_fields(file);
  std::optional<Columns> found =
      lines_by_numbers(file, {segy::crossline_number, segy::inline_number}, false);
  if (!found) found = lines_by_numbers(file, {segy::ensemble, segy::field_record}, true);
  if (!found && coordinates) found = lines_by_coordinates(file, *coordinates);
  const auto& shape = request.shape ? request.shape : expected;
  const bool fits = shape && (*shape)[0] * (*shape)[1] == traces;
  Columns columns = found.value_or(in_lines(file, fits ? (*shape)[0] : traces, 0));
  if (!coordinates) return columns;
  columns.coordinates = coordinates;
  measure(file, *coordinates, columns);
  if (request.axes.empty()) align_with_map(file, *coordinates, columns);
  return columns;
}

void check_places(const TraceFile& file, const Columns& columns, const Box& box, bool evenly) {
  for_each_point(box.with(2, 0, 1), [&](const Index3& column) {
    if (columns.numbers)
      check_numbers(file, columns, *columns.numbers, column, evenly && !columns.coordinates);
    if (columns.coordinates && evenly)
      check_coordinates(file, columns, *columns.coordinates, column);
  });
}

}  // namespace ridgepoint::iwave

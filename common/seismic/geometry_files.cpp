#include "common/seismic/geometry_files.hpp"

#include <algorithm>
#include <cmath>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/io/files.hpp"
#include "common/io/table.hpp"
#include "common/io/text_lines.hpp"
#include "common/seismic/table_files.hpp"
#include "common/seismic/trace_file.hpp"
#include "common/seismic/units.hpp"

namespace ridgepoint {
namespace {

namespace fs = std::filesystem;

TextPieces pieces_of(const fs::path& file) {
  if (input_size(file) > largest_table_bytes)
    throw bad_input("'{}' is larger than the {} allowed for a table", file.string(),
                    with_prefix(largest_table_bytes, "B"));
  return {Comm::self(), file};
}

ColumnNames names_for(PointRole role, int axis) {
  const auto for_sources = {"s", "src", "sou", "source", "shot"};
  const auto for_receivers = {"g", "r", "rec", "rcv", "receiver", "group", "sta", "station"};
  ColumnNames names =
      coordinate_names(axis, role == PointRole::source ? for_sources : for_receivers);
  for (const std::string word : role == PointRole::source ? for_sources : for_receivers)
    names.push_back(word + std::array{"easting", "northing", "depth"}[axis]);
  return names;
}

/// The first few are of no use, but show a header, which is then refused.
ColumnNames position_names() {
  ColumnNames known{"elevation", "lat", "lon", "latitude", "longitude"};
  for (int axis = 0; axis < 3; ++axis) {
    for (const ColumnNames& names : {coordinate_names(axis), names_for(PointRole::source, axis),
                                     names_for(PointRole::receiver, axis)})
      known.insert(known.end(), names.begin(), names.end());
  }
  return known;
}

Table::Column coordinate_column(const Table& table, const fs::path& file, PointRole role,
                                int axis) {
  if (table.headings().empty()) {
    std::vector<ColumnNames> order{{"e", "elevation"}, {"n"}, {}};  // no elevation may follow y
    for (int a = 0; a < 3; ++a) {
      for (const ColumnNames& names : {coordinate_names(a), names_for(role, a)})
        order[a].insert(order[a].end(), names.begin(), names.end());
    }
    table.require_order(order);
    if (table.columns() == 3) return {static_cast<std::size_t>(axis)};
    throw bad_input("'{}' has {}; give three, or a header that names x, y and z", file.string(),
                    format_count(table.columns(), "column"));
  }
  if (const auto column = table.find(names_for(role, axis))) return *column;
  // In a table of both sources and receivers, a plain name may belong to the others.
  const bool has_both =
      table.find(names_for(role, 0)) &&
      (table.find(coordinate_names(0)) ||
       table.find(
           names_for(role == PointRole::source ? PointRole::receiver : PointRole::source, 0)));
  if (const auto column = table.find(coordinate_names(axis)); column && !has_both) return *column;
  throw bad_input(
      "'{}' has no column '{}' or '{}'; its header is: {}", file.string(),
      has_both ? names_for(role, axis)[0] : std::string(1, axis_names[axis]),
      has_both ? names_for(role, axis).back() : std::array{"easting", "northing", "depth"}[axis],
      join(table.headings()));
}

/// Row after row.
std::vector<double> coordinates(const Table& table, const fs::path& file, PointRole role) {
  std::array<Table::Column, 3> columns;
  for (int axis = 0; axis < 3; ++axis) columns[axis] = coordinate_column(table, file, role, axis);
  std::vector<double> xyz = table.numbers({columns[0].index, columns[1].index, columns[2].index});
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double scale = column_scale(table, file, columns[axis], metres_in, "m, km or ft");
    for (std::size_t n = axis; n < xyz.size(); n += 3) xyz[n] *= scale;
  }
  std::ranges::sort(columns, {}, &Table::Column::index);
  if (columns[0].unit.empty() && columns[1].unit.empty() &&
      metres_in(columns[2].unit).value_or(1) != 1) {
    throw bad_input(
        "'{}': the unit in '{}' may be meant for all three coordinates; give each heading its unit",
        file.string(), table.headings()[columns[2].index]);
  }
  return xyz;
}

}  // namespace

void read_trace_geometry(const fs::path& file,
                         const std::function<void(Index, const Point&, const Point&)>& take) {
  const TraceFile traces(file);
  bool any_given = false;
  for (Index trace = 0; trace < traces.layout().traces(); ++trace) {
    const TraceHeader header = traces.header(trace);
    const Point source = traces.source_position(header);
    const Point receiver = traces.receiver_position(header);
    any_given = any_given || source != Point{} || receiver != Point{};
    take(trace, source, receiver);
  }
  if (!any_given) {
    throw bad_input("'{}' has no positions in its trace headers (sx, sy, sdepth, gx, gy, gelev)",
                    file.string());
  }
}

void read_positions(const fs::path& file, PointRole role, const PositionSink& take) {
  if (has_traces(file)) {
    std::optional<Point> previous;
    read_trace_geometry(file, [&](Index trace, const Point& source, const Point& receiver) {
      const auto where = [&] { return fmt::format("trace {} of '{}'", trace + 1, file.string()); };
      if (role == PointRole::receiver) take(receiver, where);
      if (role == PointRole::source && source != previous) take(source, where);
      previous = source;
    });
    return;
  }
  const TextPieces text = pieces_of(file);
  const Table head(text.head().lines, position_names(), file.string());
  text.read([&](const TextPiece& piece) {
    const Table table = head.of_piece(piece);
    const auto xyz = coordinates(table, file, role);
    for (std::size_t row = 0; row < xyz.size() / 3; ++row)
      take({xyz[3 * row], xyz[3 * row + 1], xyz[3 * row + 2]}, [&] { return table.where(row); });
  });
}

Index count_receivers(const fs::path& file) {
  if (has_traces(file)) return TraceFile(file).layout().traces();
  Index rows = 0;
  pieces_of(file).read([&](const TextPiece& piece) {
    if (piece.first_line == 1) return;  // which holds the titles
    for (const std::string& line : piece.lines)
      rows += !is_comment(line) &&
                      std::ranges::any_of(line, [](char c) { return c >= '0' && c <= '9'; })
                  ? 1
                  : 0;
  });
  return rows;
}

}  // namespace ridgepoint

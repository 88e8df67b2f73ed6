#include <set>

#include "common/base/text.hpp"
#include "common/io/table.hpp"
#include "miniapps/pvfmm_vlist/particles/particles.hpp"

namespace ridgepoint::fmm {
namespace {

/// For each of the wanted columns, its usual names in groups, the most telling first.
std::vector<std::vector<ColumnNames>> usual_names(int components) {
  std::vector<std::vector<ColumnNames>> names;
  names.reserve(3 + components);
  for (int axis = 0; axis < 3; ++axis)
    names.push_back({coordinate_names(axis), coordinate_names(axis, {"r", "p"})});
  if (components == 1)
    names.push_back(
        {{"q", "charge", "charges", "partialcharge"}, {"strength"}, {"mass", "m"}, {"weight"}});
  for (int axis = 0; axis < 3 && components == 3; ++axis)
    names.push_back({coordinate_names(axis, {"f", "force"})});
  return names;
}

ColumnNames known_names(const ParticleFile& file) {
  ColumnNames known;
  for (const std::string& name : file.columns) known.push_back(join(words_of(name), ""));
  for (const int components : {1, 3}) {
    for (const auto& groups : usual_names(components)) {
      for (const ColumnNames& names : groups) known.insert(known.end(), names.begin(), names.end());
    }
  }
  return known;
}

Table::Column column_by_usual_name(const Table& table, const std::string& file,
                                   const std::vector<ColumnNames>& groups) {
  for (const ColumnNames& names : groups) {
    const auto column = table.find(names);
    if (!column) continue;
    const bool has_brackets =
        table.headings()[column->index].find_first_of("([/") != std::string::npos;
    if (has_brackets || column->unit.size() <= 2 ||
        is_among(column->unit, {"angstrom", "bohr", "kpc", "mpc", "msun", "amu"}))
      return *column;
    break;  // such as q_err
  }
  throw bad_input("'{}' has no column '{}' among {}; name the columns to use under 'columns'", file,
                  groups[0][0], join(table.headings()));
}

std::size_t chosen_column(const Table& table, const std::string& file, const std::string& name) {
  const std::vector<std::string>& headings = table.headings();
  const auto found = std::ranges::find(headings, lower_case(name), lower_case);
  if (found != headings.end()) return found - headings.begin();
  for (std::size_t n = 0; n < table.columns(); ++n) {
    if (name == std::to_string(n + 1)) return n;
  }
  throw bad_input("'{}' has no column '{}'; {}", file, name,
                  headings.empty() ? fmt::format("its columns are 1 to {}", table.columns())
                                   : suggest(name, headings));
}

/// Positions may be in any unit, but in only one.
void check_units(const Table& table, const std::string& file, std::vector<Table::Column> axes) {
  axes.resize(3);
  std::erase_if(axes, [](const Table::Column& axis) { return axis.unit.empty(); });
  for (const Table::Column& axis : axes) {
    if (axis.unit == axes[0].unit) continue;
    throw bad_input("'{}' has the columns '{}' and '{}'; give all coordinates in one unit", file,
                    table.headings()[axes[0].index], table.headings()[axis.index]);
  }
}

std::vector<std::size_t> find_columns(const Table& table, const ParticleFile& file,
                                      int components) {
  const std::string name = file.path.string();
  const std::size_t wanted = 3 + components;
  std::vector<std::size_t> columns;
  if (!file.columns.empty()) {
    for (const std::string& column : file.columns)
      columns.push_back(chosen_column(table, name, column));
    if (std::set(columns.begin(), columns.end()).size() < wanted)
      throw bad_input("'columns' names a column twice");
  } else if (!table.headings().empty()) {
    std::vector<Table::Column> found;
    for (const auto& groups : usual_names(components)) {
      found.push_back(column_by_usual_name(table, name, groups));
      columns.push_back(found.back().index);
    }
    check_units(table, name, found);
  } else if (fits_without_names(static_cast<Index>(table.columns()), components)) {
    table.require_order(
        {{"x", "pos", "position"}, {"y"}, {"z"}, {"q", "charge", "m", "mass", "fx", "force"}});
    if (table.columns() > wanted) refuse_row_numbers(file, table.numbers({0}));
    columns = first_columns(components);
  } else {
    throw bad_input("{}: this row has {} numbers and there is no header, but {} are needed ({}){}",
                    table.where(0), table.columns(), wanted, column_list(components),
                    table.columns() > wanted
                        ? "; give their column numbers under 'columns', as [1, 2, 3, ...]"
                        : "");
  }
  return columns;
}

}  // namespace

ParticleSet read_table(const Comm& comm, const TextPieces& text, const ParticleFile& file,
                       int components) {
  const Table head = comm.together(
      [&] { return Table(text.head().lines, known_names(file), file.path.string()); });
  const auto columns = comm.together([&] { return find_columns(head, file, components); });
  ParticleSet set;
  text.read([&](const TextPiece& piece) {
    set.append(head.of_piece(piece).numbers(columns), components);
  });
  return set;
}

}  // namespace ridgepoint::fmm

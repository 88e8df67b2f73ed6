#include "common/io/table.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <functional>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/io/files.hpp"
#include "common/io/text_lines.hpp"
#include "common/io/text_pieces.hpp"

namespace ridgepoint {
namespace {

constexpr Index largest_table_bytes = 500'000'000;

bool is_digits(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](unsigned char c) { return std::isdigit(c); });
}

/// Such as 1,250 or -12,000, if the mark is a comma.
bool could_be_thousands(std::string_view cell, char mark) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const auto place = cell.find(mark);
  return place >= 1 && place <= 3 && cell.size() == place + 4 && cell[0] != '0' &&
         is_digits(cell.substr(place + 1));
}

std::string doubtful_mark(const std::string& where, const std::string& cell, const char* mark) {
  return fmt::format(
      "{}: '{}' may have a decimal {} or a separator of thousands; save the numbers with "
      "decimal points and no separators, and commas between them",
      where, cell, mark);
}

}  // namespace

ColumnNames coordinate_names(int axis, std::initializer_list<const char*> words) {
  ColumnNames names;
  for (const std::string word : words)
    names.insert(names.end(), {word + axis_names[axis], axis_names[axis] + word});
  return names;
}

ColumnNames coordinate_names(int axis) {
  ColumnNames names =
      coordinate_names(axis, {"", "pos", "position", "coord", "coordinate", "point", "loc", "utm"});
  names.emplace_back(std::array{"easting", "northing", "depth"}[axis]);
  if (axis < 2) names.emplace_back(axis == 0 ? "east" : "north");
  return names;
}

Table Table::read(const std::filesystem::path& file, const ColumnNames& known) {
  return {text_lines(read_text(file, largest_table_bytes), file.string()), known, file.string()};
}

void Table::read(const std::filesystem::path& file, const ColumnNames& known,
                 const std::function<void(const Table&)>& take) {
  if (input_size(file) > largest_table_bytes)
    throw bad_input("'{}' is larger than the {} allowed for a table", file.string(),
                    with_prefix(largest_table_bytes, "B"));
  const TextPieces text(Comm::self(), file);
  const Table head(text.head().lines, known, file.string());
  text.read([&](const TextPiece& piece) {
    take(piece.first_line == 1 ? head : head.continued(piece.lines, piece.first_line));
  });
}

Table::Table(const std::vector<std::string>& lines, const ColumnNames& known, std::string name)
    : name_(std::move(name)), layout_(find_layout(lines, known, name_)) {
  add_rows(std::span(lines).subspan(layout_.first_line - 1), layout_.first_line);
  refuse_numbered_columns();
  refuse_unnamed_total();
  refuse_points_for_thousands();
}

Table Table::continued(const std::vector<std::string>& lines, Index first_line) const {
  Table more;
  more.name_ = name_;
  more.layout_ = layout_;
  more.decimal_comma_ = decimal_comma_;
  more.add_rows(lines, first_line);
  return more;
}

void Table::add_rows(std::span<const std::string> lines, Index first_line) {
  for (Index n = 0; n < std::ssize(lines); ++n) {
    Row row{first_line + n, cells_of(lines[n], layout_.separator, columns())};
    if (row.cells == headings() && !row.cells.empty()) continue;
    check_row(lines[n], row);
    if (!row.cells.empty()) rows_.push_back(std::move(row));
  }
  settle_decimal_mark();
}

void Table::check_row(const std::string& line, const Row& row) const {
  if (layout_.rows_have_names && line.find_first_of("#%!") == 0) {
    const auto cells = split_cells(line, layout_.separator);
    if (cells.size() == columns() && is_digits(cells[0].substr(1))) {
      throw bad_input(
          "{}:{}: '{}' may be the row's name or start a comment; quote it, or put a space after "
          "its first character",
          name_, row.line, cells[0]);
    }
  }
  if (!row.cells.empty() && row.cells.size() != columns()) {
    throw bad_input("{}:{}: this row has {}, but {} {} has {}{}", name_, row.line,
                    format_count(std::ssize(row.cells), "cell"),
                    headings().empty() ? "line" : "the header in line", layout_.model_line,
                    columns(),
                    layout_.separator == ' ' ? "; blanks separate the cells here, so quote a name "
                                               "of several words, and leave no cell empty"
                                             : "");
  }
  for (const std::string& cell : row.cells) {
    if (cell.size() < 3 || std::isalpha(static_cast<unsigned char>(cell[0])) == 0) continue;
    if (is_among(words_of(cell)[0], {"total", "totals", "subtotal", "grand", "sum", "sums", "summe",
                                     "gesamt", "mean", "average", "avg", "median"}) ||
        cell == "All") {
      throw bad_input(
          "{}:{}: the row '{}' seems to summarise the others; remove it, or give it another name",
          name_, row.line, cell);
    }
  }
}

/// As pandas writes for columns without names, perhaps after an empty cell for its index.
void Table::refuse_numbered_columns() const {
  if (!headings().empty() || rows_.size() < 2) return;
  const auto& cells = rows_.front().cells;
  if (columns() == 1 && rows_.size() > 2 && cells[0] == std::to_string(rows_.size() - 1))
    throw bad_input(
        "{}: this row may be data or only count the others; remove it, or write it with a decimal "
        "point",
        where(0));
  const std::size_t first = cells[0].empty() ? 1 : 0;
  if (first == 0 && columns() < 3) return;
  for (std::size_t n = first; n < cells.size(); ++n) {
    if (cells[n] != std::to_string(n - first)) return;
  }
  throw bad_input(
      "{}: this row may be data or only number the columns, and it is not clear which; add a "
      "header row of column names",
      where(0));
}

void Table::refuse_unnamed_total() const {
  if (!layout_.rows_have_names || rows_.size() < 3 || !rows_.back().cells[0].empty()) return;
  for (std::size_t column = 1; column < columns(); ++column) {
    double sum = 0;
    for (const Row& row : rows_) sum += cell_number(row.cells[column], true).value_or(0);
    const double last = cell_number(rows_.back().cells[column], true).value_or(0);
    if (last != 0 && std::abs(sum - 2 * last) < 1e-3 * std::abs(last))
      throw bad_input(
          "{}: this row seems to be the total of the others; remove it, or give it a name",
          where(rows_.size() - 1));
  }
}

/// Spreadsheets that put semicolons between cells may write 1.250 beside 980.
void Table::refuse_points_for_thousands() const {
  if (layout_.separator != ';' || decimal_comma_) return;
  std::string doubt;
  bool whole_numbers = false;
  for (std::size_t n = 0; n < rows_.size(); ++n) {
    for (const std::string& cell : rows_[n].cells) {
      const bool may_be_an_index = &cell == rows_[n].cells.data();
      whole_numbers = whole_numbers || (is_digits(cell) && !may_be_an_index);
      if (cell.find('.') == std::string::npos || !cell_number(cell, false)) continue;
      if (!could_be_thousands(cell, '.')) return;
      if (doubt.empty()) doubt = doubtful_mark(where(n), cell, "point");
    }
  }
  if (!doubt.empty() && whole_numbers) throw bad_input("{}", doubt);
}

void Table::settle_decimal_mark() {
  std::string doubt;
  bool certain = decimal_comma_ || layout_.separator == ';';
  for (std::size_t n = 0; n < rows_.size(); ++n) {
    for (const std::string& cell : rows_[n].cells) {
      if (cell.find(',') == std::string::npos || !cell_number(cell, true)) continue;
      decimal_comma_ = true;
      certain = certain || !could_be_thousands(cell, ',');
      if (doubt.empty()) doubt = doubtful_mark(where(n), cell, "comma");
    }
  }
  if (!doubt.empty() && !certain) throw bad_input("{}", doubt);
}

std::optional<Table::Column> Table::find(const ColumnNames& names) const {
  std::vector<Column> found;
  for (std::size_t n = 0; n < headings().size(); ++n) {
    if (const auto unit = unit_after(names, headings()[n])) found.push_back({n, *unit});
  }
  const auto is_exact = [&](const Column& column) {  // unlike x_error
    const std::string& heading = headings()[column.index];
    return unit_after(names, heading.substr(0, heading.find_first_of("([/"))) == "";
  };
  if (std::ranges::any_of(found, is_exact)) std::erase_if(found, std::not_fn(is_exact));
  if (found.size() > 1) {
    throw bad_input("'{}' has both a column '{}' and a column '{}'; rename one", name_,
                    headings()[found[0].index], headings()[found[1].index]);
  }
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::vector<std::string> Table::remarked_units() const {
  const std::vector<std::string>& words = layout_.remarks;
  std::vector<std::string> units;
  for (std::size_t n = 0; n < words.size(); ++n) {
    if (n == 0 || !is_digits(words[n - 1])) units.push_back(words[n]);  // unlike in "12 km long"
  }
  if (const auto column = find({"unit", "units"})) {
    for (const Row& row : rows_) units.push_back(row.cells[column->index]);
  }
  return units;
}

void Table::require_order(const std::vector<ColumnNames>& order) const {
  std::vector<std::size_t> mentioned;
  for (std::string word : layout_.remarks) {
    word.erase(word.find_last_not_of("0123456789") + 1);
    for (std::size_t n = 0; n < order.size(); ++n) {
      if (std::ranges::count(order[n], word) > 0 && std::ranges::count(mentioned, n) == 0)
        mentioned.push_back(n);
    }
  }
  if (std::ranges::is_sorted(mentioned)) return;
  throw bad_input(
      "'{}' has no header, but the remarks above its data suggest another order of the columns; "
      "add a row with one name for each column",
      name_);
}

double Table::number(std::size_t row, std::size_t column) const {
  const std::string& cell = rows_[row].cells[column];
  const auto value = cell_number(cell, decimal_comma_);
  if (!value) {
    throw bad_input("{}: expected a number in column {}, but found '{:.40}'", where(row),
                    column + 1, cell);
  }
  if (decimal_comma_ && cell.find('.') != std::string::npos) {
    throw bad_input(
        "{}: '{}' has a point, but other cells have decimal commas; use one mark for all decimals, "
        "and no thousands separators",
        where(row), cell);
  }
  return *value;
}

std::vector<double> Table::numbers(const std::vector<std::size_t>& columns) const {
  std::vector<double> values;
  values.reserve(rows_.size() * columns.size());
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    for (const std::size_t column : columns) values.push_back(number(row, column));
  }
  return values;
}

std::vector<double> Table::numbers(std::size_t column) const {
  return numbers(std::vector{column});
}

std::string Table::where(std::size_t row) const {
  return fmt::format("{}:{}", name_, rows_[row].line);
}

}  // namespace ridgepoint

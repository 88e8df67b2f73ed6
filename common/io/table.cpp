#include "common/io/table.hpp"

#include <algorithm>
#include <cctype>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/io/text_lines.hpp"

namespace ridgepoint {
namespace {

/// Such as 1,250 or -12,000, if the mark is a comma.
bool could_be_thousands(std::string_view cell, char mark) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const auto place = cell.find(mark);
  return place >= 1 && place <= 3 && cell.size() == place + 4 && cell[0] != '0' &&
         cell.find_first_of("eEdD") == std::string_view::npos;
}

bool names_a_summary(const std::string& cell) {
  const auto names = {"total", "totals", "subtotal", "grandtotal", "sum",
                      "summe", "gesamt", "mean",     "average",    "median"};
  return std::isalpha(static_cast<unsigned char>(cell[0])) != 0 &&
         (cell == "All" || std::ranges::count(names, join(words_of(cell), "")) > 0);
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

Table::Table(const std::vector<std::string>& lines, const ColumnNames& known, std::string name)
    : name_(std::move(name)), layout_(find_layout(lines, known, name_)) {
  add_rows(std::span(lines).subspan(layout_.first_line - 1), layout_.first_line);
  if (!headings().empty() || rows() < 2) return;
  // pandas numbers the columns that have no names, after an empty cell if it writes its index.
  const std::size_t first = cells_[0].empty() ? 1 : 0;
  bool numbered = first == 1 || columns() >= 3;
  for (std::size_t n = first; n < columns(); ++n)
    numbered &= cells_[n] == std::to_string(n - first);
  if (numbered || (columns() == 1 && rows() > 2 && cells_[0] == std::to_string(rows() - 1)))
    throw bad_input("{}: this row may be data or only number the columns or rows; add a header",
                    where(0));
}

Table Table::of_piece(const TextPiece& piece) const {
  if (piece.first_line == 1) return *this;
  Table more(name_, layout_);
  more.add_rows(piece.lines, piece.first_line);
  return more;
}

void Table::add_rows(std::span<const std::string> lines, Index first_line) {
  for (const std::string& line : lines) {
    lines_.push_back(first_line++);
    const auto refusal = [&](const std::string& why) {
      return bad_input("{}: {}", where(rows() - 1), why);
    };
    if (may_be_a_row(line, layout_))
      throw refusal(fmt::format(
          "'{:.20}' may be a row or a comment; quote its first cell, or add a blank after '{}'",
          line, line[0]));
    if (const auto mark = is_comment(line) ? 0 : line.find(" #"); mark < line.size())
      add_remark(line.substr(mark), layout_);
    std::vector<std::string> cells = cells_of(line, layout_.separator, columns());
    if (line == R"("")") cells.resize(1);  // a missing value in a single column
    if (cells.empty() || cells == headings()) {
      lines_.pop_back();
    } else if (cells.size() != columns()) {
      throw refusal(fmt::format(
          "this row has {}, but {} {} has {}{}", format_count(std::ssize(cells), "cell"),
          headings().empty() ? "line" : "the header in line", layout_.widths_line, columns(),
          layout_.separator == ' ' ? "; quote a name of several words, and leave no cell empty"
                                   : ""));
    } else if (names_a_summary(cells[0]) || (columns() > 1 && names_a_summary(cells[1]))) {
      throw refusal(
          "this row's name suggests a total or a mean of the others; remove or rename it");
    } else {
      std::ranges::move(cells, std::back_inserter(cells_));
    }
  }
  if (rows() > 2 && columns() > 1 && cell(rows() - 1, 0).empty() && !cell(rows() - 2, 0).empty())
    throw bad_input("{}: this row may be the total of the others; remove it, or name it",
                    where(rows() - 1));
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
  std::vector<std::string> units = layout_.remarks;
  for (std::size_t n = 0; n < headings().size(); ++n) {
    const std::vector<std::string> words = words_of(headings()[n]);
    if (words.empty() || !is_among(words.back(), {"unit", "units", "uom"})) continue;
    for (std::size_t row = 0; row < rows(); ++row) units.push_back(cell(row, n));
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

// Between semicolons a comma is a decimal mark, and a spreadsheet may write 1.250 beside 980.
std::vector<double> Table::numbers(const std::vector<std::size_t>& columns) const {
  const char mark = layout_.separator == ';' ? '.' : ',';  // that may separate thousands
  std::optional<std::size_t> doubtful;
  bool is_decimal = false;
  bool has_whole = mark == ',';
  char seen = 0;
  std::vector<double> values;
  for (std::size_t n = 0; n < rows() * columns.size(); ++n) {
    const std::size_t row = n / columns.size();
    const std::string& text = cell(row, columns[n % columns.size()]);
    const auto value = cell_number(text);
    if (!value)
      throw bad_input("{}: expected a number in column {}, but found '{:.40}'", where(row),
                      columns[n % columns.size()] + 1, text);
    values.push_back(*value);
    const char own = text.c_str()[std::min({text.find('.'), text.find(','), text.size()})];
    has_whole |= own == 0;
    if (own != 0 && seen != 0 && own != seen)
      throw bad_input(
          "{}: '{}' has another decimal mark than the cells before it; use one mark for all, and "
          "no thousands separators",
          where(row), text);
    if (own != 0) seen = own;
    if (own == mark && !could_be_thousands(text, mark)) is_decimal = true;
    if (own == mark && !doubtful) doubtful = row;
  }
  if (!doubtful || is_decimal || !has_whole) return values;
  throw bad_input(
      "{}: the '{}' may be a decimal mark or a separator of thousands; save the numbers with "
      "decimal points, and commas between them",
      where(*doubtful), mark);
}

std::string Table::where(std::size_t row) const { return fmt::format("{}:{}", name_, lines_[row]); }

}  // namespace ridgepoint

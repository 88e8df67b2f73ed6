#include "common/io/table.hpp"

#include <algorithm>
#include <cctype>
#include <ranges>

#include "common/base/error.hpp"
#include "common/base/text.hpp"

namespace ridgepoint {
namespace {

bool is_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

/// Such as 1,250 or -12,000, if the mark is a comma.
bool could_be_thousands(std::string_view cell, char mark) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const auto place = cell.find(mark);
  return place >= 1 && place <= 3 && cell.size() == place + 4 && cell[0] != '0' &&
         is_digits(cell.substr(place + 1));
}

bool has_mark(const std::string& cell, char mark) {
  return std::ranges::count(cell, mark) > 0 && cell_number(cell);
}

bool names_a_summary(const std::string& cell) {
  return std::isalpha(static_cast<unsigned char>(cell[0])) != 0 &&
         (cell == "All" ||
          is_among(words_of(cell)[0], {"total", "totals", "subtotal", "grand", "sum", "sums",
                                       "summe", "gesamt", "mean", "average", "avg", "median"}));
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
  // pandas numbers the columns that have no names, after an empty cell if it writes its index.
  const std::size_t first = cells_[0].empty() ? 1 : 0;
  bool numbered = headings().empty() && lines_.size() > 1 && (first == 1 || columns() >= 3);
  for (std::size_t n = first; n < columns(); ++n)
    numbered &= cells_[n] == std::to_string(n - first);
  const bool counts =
      headings().empty() && columns() == 1 && cells_[0] == std::to_string(lines_.size() - 1);
  if (numbered || (counts && lines_.size() > 2))
    throw bad_input("{}: this row may be data or only {}; add a header row of names", where(0),
                    counts ? "count the others" : "number the columns");
}

Table Table::of_piece(const TextPiece& piece) const {
  if (piece.first_line == 1) return *this;
  Table more(name_, layout_, decimal_comma_);
  more.add_rows(piece.lines, piece.first_line);
  return more;
}

void Table::add_rows(std::span<const std::string> lines, Index first_line) {
  cells_.reserve(lines.size() * columns());
  for (Index n = 0; n < std::ssize(lines); ++n) {
    const std::string& line = lines[n];
    const auto refusal = [&](const std::string& why) {
      return bad_input("{}:{}: {}", name_, first_line + n, why);
    };
    if (layout_.rows_have_names && line.find_first_of("#%!") == 0 && is_digits(line.substr(1, 1)))
      throw refusal(fmt::format("'{:.2}' may be a row's name or a comment; quote it", line));
    std::vector<std::string> cells = cells_of(line, layout_.separator, columns());
    if (cells.empty() || cells == headings()) continue;
    if (cells.size() != columns()) {
      throw refusal(fmt::format(
          "this row has {}, but {} {} has {}{}", format_count(std::ssize(cells), "cell"),
          headings().empty() ? "line" : "the header in line", layout_.model_line, columns(),
          layout_.separator == ' ' ? "; blanks separate the cells here, so quote a name "
                                     "of several words, and leave no cell empty"
                                   : ""));
    }
    if (const auto name = std::ranges::find_if(cells, names_a_summary); name != cells.end())
      throw refusal(fmt::format("the row '{}' may sum up the others; remove or rename it", *name));
    std::ranges::move(cells, std::back_inserter(cells_));
    lines_.push_back(first_line + n);
  }
  if (lines_.size() > 2 && layout_.rows_have_names && cell(lines_.size() - 1, 0).empty() &&
      !cell(lines_.size() - 2, 0).empty())
    throw bad_input("{}: this row may be the total of the others; remove it, or give it a name",
                    where(lines_.size() - 1));

  // Between semicolons a comma is a decimal mark, and a spreadsheet may write 1.250 beside 980.
  if (layout_.separator != ';' && !decimal_comma_) refuse_doubtful(',', "comma");
  bool whole_numbers = false;
  for (std::size_t n = 0; n < cells_.size(); ++n) {
    decimal_comma_ |= has_mark(cells_[n], ',');
    whole_numbers = whole_numbers || (n % columns() > 0 && is_digits(cells_[n]));
  }
  if (layout_.separator == ';' && !decimal_comma_ && whole_numbers) refuse_doubtful('.', "point");
}

/// Refuses the table if this mark occurs, and only where it could separate thousands.
void Table::refuse_doubtful(char mark, const char* word) const {
  auto marked = cells_ | std::views::filter([&](const auto& cell) { return has_mark(cell, mark); });
  const auto is_doubtful = [&](const std::string& cell) { return could_be_thousands(cell, mark); };
  if (marked.empty() || !std::ranges::all_of(marked, is_doubtful)) return;
  throw bad_input(
      "{}: '{}' may have a decimal {} or a separator of thousands; save the numbers with "
      "decimal points and no separators, and commas between them",
      where((&marked.front() - cells_.data()) / columns()), marked.front(), word);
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
    for (std::size_t row = 0; row < lines_.size(); ++row) units.push_back(cell(row, column->index));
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

std::vector<double> Table::numbers(const std::vector<std::size_t>& columns) const {
  std::vector<double> values;
  for (std::size_t row = 0; row < lines_.size(); ++row) {
    for (const std::size_t column : columns) {
      const std::string& text = cell(row, column);
      const auto value = cell_number(text);
      if (!value)
        throw bad_input("{}: expected a number in column {}, but found '{:.40}'", where(row),
                        column + 1, text);
      if (decimal_comma_ && has_mark(text, '.'))
        throw bad_input(
            "{}: '{}' has a point, but other cells have decimal commas; use one mark for all",
            where(row), text);
      values.push_back(*value);
    }
  }
  return values;
}

std::string Table::where(std::size_t row) const { return fmt::format("{}:{}", name_, lines_[row]); }

}  // namespace ridgepoint

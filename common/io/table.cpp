#include "common/io/table.hpp"

#include <algorithm>
#include <cctype>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/io/files.hpp"
#include "common/io/text_lines.hpp"

namespace ridgepoint {
namespace {

constexpr Index largest_table_bytes = 500'000'000;
constexpr std::size_t lines_that_decide_the_separator = 200;

using Cells = std::vector<std::string>;

/// Fortran writes 1.5D+03.
std::optional<double> to_number(std::string cell, bool decimal_comma) {
  if (decimal_comma) std::ranges::replace(cell, ',', '.');
  std::ranges::replace_if(cell, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  return parse_number(cell);
}

Index count_numbers(const Cells& cells) {
  return std::ranges::count_if(
      cells, [](const std::string& cell) { return to_number(cell, true).has_value(); });
}

/// With nan and inf, which are data, though bad.
Index count_values(const Cells& cells) {
  return count_numbers(cells) + std::ranges::count_if(cells, [](const std::string& cell) {
           const std::string word =
               lower_case(cell.substr(cell.starts_with('-') || cell.starts_with('+') ? 1 : 0));
           return word == "nan" || word == "inf" || word == "infinity";
         });
}

bool is_comment(std::string_view line) {
  line = trim(line);
  for (const char* const error :
       {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}) {
    if (line.starts_with(error)) return false;  // a spreadsheet's failed cell
  }
  return line.starts_with('#') || line.starts_with('%') || line.starts_with('!') ||
         line.starts_with("//");
}

std::string_view without_comment(std::string_view line) {
  return is_comment(line) ? std::string_view() : line.substr(0, line.find(" # "));
}

/// The one that leaves the fewest digits in cells that are not numbers. Among equals, a comma
/// comes last but for blanks, because it may be a decimal mark.
char find_separator(const std::vector<std::string>& lines) {
  const auto misfits = [&](char separator) {
    Index digits = 0;
    std::size_t seen = 0;
    for (auto line = lines.rbegin(); line != lines.rend() && seen < lines_that_decide_the_separator;
         ++line) {
      const Cells cells = split_cells(without_comment(*line), separator);
      seen += cells.empty() ? 0 : 1;
      for (const std::string& cell : cells) {
        if (!to_number(cell, true))
          digits += std::ranges::count_if(cell, [](unsigned char c) { return std::isdigit(c); });
      }
    }
    return digits;
  };
  const auto occurs = [&](char separator) {
    const auto last = std::find_if(lines.rbegin(), lines.rend(), [](const std::string& line) {
      return !trim(without_comment(line)).empty();
    });
    return separator == ' ' || (last != lines.rend() && last->find(separator) != std::string::npos);
  };
  std::string candidates = ";\t|, ";
  std::erase_if(candidates, [&](char separator) { return !occurs(separator); });
  return std::ranges::min(candidates, {}, misfits);
}

/// With blanks between cells, "x (m)" is still one heading.
Cells read_headings(std::string_view line, char separator) {
  line.remove_prefix(std::min(line.find_first_not_of("#%!/ "), line.size()));
  Cells headings;
  for (const std::string& cell : split_cells(line, separator)) {
    if (separator == ' ' && !headings.empty() && (cell.starts_with('(') || cell.starts_with('['))) {
      headings.back() += cell;
    } else {
      headings.push_back(cell);
    }
  }
  return headings;
}

/// "Depth (km)" gives {"depth", "km"}.
std::pair<std::string, std::string> name_and_unit(const std::string& heading) {
  const std::string text = lower_case(heading);
  const auto cut = std::min(text.find_first_of("([_/ "), text.size());
  std::string unit = text.substr(cut);
  std::erase_if(
      unit, [](char c) { return std::string_view("()[]_ ").find(c) != std::string_view::npos; });
  return {text.substr(0, cut), unit.starts_with('/') ? unit.substr(1) : unit};
}

/// The headings of a line that names an x axis, without a label such as "columns:" before them.
Cells axis_headings(std::string_view line, char separator, std::size_t columns) {
  Cells headings = read_headings(line, separator);
  if (headings.size() > columns && headings.front().ends_with(':'))
    headings.erase(headings.begin(), headings.end() - static_cast<Index>(columns));
  const auto is_x = [](const std::string& heading) { return name_and_unit(heading).first == "x"; };
  const bool fits = headings.size() == columns && count_values(headings) == 0;
  return fits && std::ranges::any_of(headings, is_x) ? headings : Cells{};
}

/// Such as 1,250 or -12,000.
bool could_be_thousands(std::string_view cell) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const auto comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell[0] != '0';
}

}  // namespace

Table Table::read(const std::filesystem::path& file) {
  return {read_text(file, largest_table_bytes), file.string()};
}

Table::Table(const std::string& bytes, const std::string& name)
    : Table(text_lines(bytes, name), name) {}

Table::Table(const std::vector<std::string>& lines, std::string name)
    : name_(std::move(name)), separator_(find_separator(lines)) {
  add_rows(lines, 1);
  drop_preamble(lines);
  if (!headings_.empty()) columns_ = headings_.size();
  if (!rows_.empty()) first_line_ = rows_.front().line;
  check_rows();
}

Table Table::continued(const std::vector<std::string>& lines, Index first_line) const {
  Table more;
  more.name_ = name_;
  more.separator_ = separator_;
  more.columns_ = columns_;
  more.first_line_ = first_line_;
  more.headings_ = headings_;
  more.decimal_comma_ = decimal_comma_;
  more.add_rows(lines, first_line);
  more.check_rows();
  return more;
}

void Table::add_rows(const std::vector<std::string>& lines, Index first_line) {
  for (Index n = 0; n < std::ssize(lines); ++n) {
    Cells cells = split_cells(without_comment(lines[n]), separator_);
    if (!cells.empty()) rows_.push_back({first_line + n, std::move(cells)});
  }
}

void Table::check_rows() {
  std::erase_if(rows_, [&](const Row& row) { return row.cells == headings_; });
  for (std::size_t n = 0; n < rows_.size(); ++n) {
    if (rows_[n].cells.size() > columns_) {
      throw bad_input(
          "{}: this row has {} cells, but {} has only {}", where(n), rows_[n].cells.size(),
          headings_.empty() ? fmt::format("line {}", first_line_) : "the header", columns_);
    }
  }
  settle_decimal_mark();
}

/// Returns the header's last line, or 0.
Index Table::find_header(const std::vector<std::string>& lines, Index first_data) {
  Index line = first_data - 1;
  for (; line >= 1; --line) {
    headings_ = read_headings(lines[line - 1], separator_);
    if (lines[line - 1].find_first_not_of("#%!/-=_ \t") == std::string::npos)
      headings_.clear();  // a rule
    // A comment is a header only if it is the last line above the data, and fits it.
    const bool fits = is_comment(lines[line - 1])
                          ? headings_.size() == columns_ && line == first_data - 1
                          : headings_.size() >= columns_;
    if (fits && count_values(headings_) == 0) break;
    headings_.clear();
  }
  header_is_comment_ = line > 0 && is_comment(lines[line - 1]);
  if (line > 0 && !axis_headings(lines[line - 1], separator_, headings_.size()).empty())
    return line;
  // But a line that names the axes is the header anywhere, and a row just below it has their units.
  for (Index named = (line > 0 ? line : first_data) - 1; named >= std::max<Index>(line - 1, 1);
       --named) {
    Cells names =
        axis_headings(lines[named - 1], separator_, line > 0 ? headings_.size() : columns_);
    if (names.empty()) continue;
    for (std::size_t n = 0; n < headings_.size(); ++n) names[n] += " (" + headings_[n] + ")";
    headings_ = std::move(names);
    return std::max(line, named);
  }
  return line;
}

void Table::drop_preamble(const std::vector<std::string>& lines) {
  Index enough = 0;
  for (const Row& row : rows_) enough = std::max(enough, divide_up(count_values(row.cells), 2));
  if (enough == 0) throw bad_input("'{}' holds no table of numbers", name_);
  // A row with half as many numbers as the fullest is surely data.
  const Row sure = *std::ranges::find_if(
      rows_, [&](const Row& row) { return count_values(row.cells) >= enough; });
  columns_ = sure.cells.size();
  const Index header_line = find_header(lines, sure.line);
  // What may be a broken row of data is kept, to be refused, where a title would be dropped.
  std::erase_if(rows_, [&](const Row& row) {
    const bool has_empty_cells =
        separator_ != ' ' && trim(lines[row.line - 1]).ends_with(separator_);
    const bool may_be_data = headings_.empty()
                                 ? row.cells.size() == columns_ && count_values({row.cells[0]}) > 0
                                 : count_values(row.cells) > 0 || has_empty_cells;
    return row.line <= header_line || (row.line < sure.line && !may_be_data);
  });
}

void Table::settle_decimal_mark() {
  std::string doubtful;
  bool certain = decimal_comma_ || separator_ == ';';
  for (std::size_t n = 0; n < rows_.size(); ++n) {
    for (const std::string& cell : rows_[n].cells) {
      if (cell.find(',') == std::string::npos || !to_number(cell, true)) continue;
      decimal_comma_ = true;
      certain = certain || !could_be_thousands(cell);
      if (doubtful.empty()) doubtful = fmt::format("{}: '{}'", where(n), cell);
    }
  }
  if (decimal_comma_ && !certain) {
    throw bad_input(
        "{} may have a decimal comma or a separator of thousands; save the numbers with "
        "decimal points and no separators",
        doubtful);
  }
}

Table::Column Table::column(std::size_t index) const {
  return {index, headings_.empty() ? "" : name_and_unit(headings_[index]).second};
}

std::optional<Table::Column> Table::find(const std::vector<std::string>& names) const {
  std::optional<Column> found;
  for (std::size_t n = 0; n < headings_.size(); ++n) {
    const auto [name, unit] = name_and_unit(headings_[n]);
    if (std::ranges::count(names, name) == 0) continue;
    if (found) {
      throw bad_input("'{}' has both a column '{}' and a column '{}'; rename one", name_,
                      headings_[found->index], headings_[n]);
    }
    found = {n, unit};
  }
  return found;
}

double Table::number(std::size_t row, std::size_t column) const {
  const Cells& cells = rows_[row].cells;
  if (column >= cells.size()) {
    throw bad_input("{}: expected a number in column {}, but the row ends after {}", where(row),
                    column + 1, cells.size());
  }
  const std::string& cell = cells[column];
  const auto value = to_number(cell, decimal_comma_);
  if (!value) {
    throw bad_input("{}: expected a number in column {}, but found '{:.40}'", where(row),
                    column + 1, cell);
  }
  if (decimal_comma_ && cell.find('.') != std::string::npos) {
    throw bad_input(
        "{}: '{}' has a point, but other cells have decimal commas; use one mark, and no "
        "separators of thousands",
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

#include "common/io/table_layout.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/io/text_lines.hpp"

namespace ridgepoint {
namespace {

constexpr std::size_t lines_that_decide_the_separator = 200;
constexpr std::string_view separators = ";\t|, ";  // a comma comes late: it may be a decimal mark

using Lines = std::vector<std::string>;
using Cells = std::vector<std::string>;

bool is_digit(unsigned char c) { return std::isdigit(c) != 0; }

bool starts_with_failed_cell(std::string_view text) {  // of a spreadsheet
  const auto errors = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  return std::ranges::any_of(errors, [&](const char* error) { return text.starts_with(error); });
}

/// A number, or what stands where one is missing.
bool is_value(const std::string& cell) {
  return cell_number(cell, true) || starts_with_failed_cell(cell) ||
         is_among(join(words_of(cell), ""), {"nan", "inf", "infinity", "na", "null"});
}

Index count_values(const Cells& cells) { return std::ranges::count_if(cells, is_value); }

bool is_comment(std::string_view line) {
  line = trim(line);
  return !starts_with_failed_cell(line) &&
         (line.find_first_of("#%!") == 0 || line.starts_with("//"));
}

bool is_blank_or_rule(std::string_view line) {
  return line.find_first_not_of("#%!/-=_+:|,; \t") == std::string_view::npos;
}

/// A '#' within a row starts a comment if it stands alone or after a number, unlike in "Well #3".
std::string_view without_comment(std::string_view line) {
  if (is_comment(line)) return {};
  for (auto at = line.find('#', 1); at != std::string_view::npos; at = line.find('#', at + 1)) {
    const std::string_view before = trim(line.substr(0, at));
    if (before.empty() || before.data() + before.size() == &line[at] ||
        starts_with_failed_cell(line.substr(at)))
      continue;
    if (is_digit(before.back()) || line.substr(at).starts_with("# ")) return line.substr(0, at);
  }
  return line;
}

/// Of those that half of the last rows have, the one that leaves the fewest digits outside numbers.
char find_separator(const Lines& lines) {
  Lines rows;
  for (auto line = lines.rbegin();
       line != lines.rend() && rows.size() < lines_that_decide_the_separator; ++line) {
    if (std::ranges::any_of(without_comment(*line), is_digit))
      rows.emplace_back(without_comment(*line));
  }
  return std::ranges::min(separators, {}, [&](char separator) {
    const auto has_it = [&](const std::string& row) {
      return row.find(separator) != std::string::npos;
    };
    const bool is_rare =
        separator != ' ' && 2 * std::ranges::count_if(rows, has_it) < std::ssize(rows);
    Index digits = 0;
    for (const std::string& row : rows) {
      for (const std::string& cell : split_cells(row, separator))
        digits += cell_number(cell, true) ? 0 : std::ranges::count_if(cell, is_digit);
    }
    return std::pair(is_rare, digits);
  });
}

/// The first line with half as many values as the fullest, which is surely data.
Index first_sure_row(const Lines& lines, char separator, const std::string& name) {
  std::vector<Index> counts;
  counts.reserve(lines.size());
  for (const std::string& line : lines) counts.push_back(count_values(cells_of(line, separator)));
  const Index enough = counts.empty() ? 0 : divide_up(std::ranges::max(counts), 2);
  if (enough == 0) throw bad_input("'{}' holds no table of numbers", name);
  return std::ranges::find_if(counts, [&](Index count) { return count >= enough; }) -
         counts.begin();
}

/// The cells of a line that may be a header or a row of units; none if it has values.
Cells headings_of(std::string line, char separator) {
  if (is_blank_or_rule(line)) return {};
  if (is_comment(line)) {  // whose separator need not be that of the data
    line.erase(0, line.find_first_not_of("#%!/ \t"));
    const auto colon = line.find(": ");  // "columns: x y z"
    if (colon != std::string::npos) line.erase(0, colon + 1);
    separator = *std::find_if(separators.begin(), separators.end() - 1, [&](char c) {
      return c != '\t' && line.find(c) != std::string::npos;
    });
  }
  Cells headings;
  for (const std::string& cell : split_cells(line, separator)) {
    const bool is_unit = separator == ' ' && cell.find_first_of("([") == 0 && !headings.empty() &&
                         headings.back().find_first_of("([") == std::string::npos;
    (is_unit ? headings.back() : headings.emplace_back()) += cell;  // "x (m)" is one heading
  }
  return count_values(headings) == 0 ? headings : Cells{};
}

/// How much a line looks like the header; under 2 for a remark. A short name or one with a unit
/// counts twice, because prose has few of those.
Index header_score(const std::string& line, const ColumnNames& known, const TableLayout& layout) {
  const Cells headings = headings_of(line, layout.separator);
  const bool fits = headings.size() == layout.columns;
  Index score = fits && !is_comment(line) ? 2 : 0;
  Index names = 0;
  for (const std::string& heading : std::set(headings.begin(), headings.end())) {
    const auto unit = unit_after(known, heading);
    if (!unit || (is_comment(line) && unit->find(' ') != std::string::npos))
      continue;  // "x is east"
    ++names;
    score += heading.size() <= 2 || !unit->empty() ? 2 : 1;
  }
  if (names >= 2 && fits && !is_comment(line))
    score += 2 * std::ssize(headings);  // above any comment
  return fits || names >= 2 ? score : 0;
}

/// Takes the units from the nearest line in a `direction` from the header, if it has them. Returns
/// that line, or else the header's.
Index take_units(const Lines& lines, Index header, int direction, Index data,
                 const ColumnNames& known, TableLayout& layout) {
  Index line = header + direction;
  while (line >= 0 && line < data && is_blank_or_rule(lines[line])) line += direction;
  if (line < 0 || line >= data) return header;
  Cells units = headings_of(lines[line], layout.separator);
  if (units.size() > layout.headings.size() ||
      (layout.separator == ' ' && units.size() < layout.headings.size()))
    return header;
  units.resize(layout.headings.size());
  const auto is_known = [&](const std::string& heading) {
    return unit_after(known, heading).has_value();
  };
  const auto first = std::ranges::find_if(layout.headings, is_known);
  const std::string& unit =
      units[first == layout.headings.end() ? 0 : first - layout.headings.begin()];
  if (unit.empty() || !(unit.find_first_of("([") == 0 || std::ranges::count(units, unit) > 1 ||
                        is_among(lower_case(unit), {"m", "km", "ft", "kg", "s", "sec", "seconds",
                                                    "ms", "msec", "us"})))
    return header;
  for (std::size_t n = 0; n < units.size(); ++n) {
    if (!units[n].empty()) layout.headings[n] += " (" + units[n] + ")";
  }
  return line;
}

/// In a table without a header, as against a title. It may have been saved with another separator.
bool may_be_data(const std::string& line, const TableLayout& layout) {
  const std::string_view text = trim(without_comment(line));
  if (std::ranges::all_of(text, is_digit))
    return layout.columns == 1 && !text.empty();  // or a count
  if (std::ranges::any_of(text, is_digit) &&
      text.find_first_not_of("0123456789+-.eEdD;\t|, ") == std::string_view::npos)
    return true;
  return std::ranges::any_of(separators, [&](char separator) {
    const Cells cells = cells_of(line, separator);
    return cells.size() == layout.columns && is_value(cells[0]);
  });
}

/// Sets the headings. Returns the lines that hold them and their units.
std::array<Index, 2> take_header(const Lines& lines, Index header, Index data,
                                 const ColumnNames& known, TableLayout& layout) {
  Cells& headings = layout.headings = headings_of(lines[header], layout.separator);
  if (is_comment(lines[header]) && headings.size() > layout.columns) {  // "# x y z of each station"
    const auto is_name = [&](const std::string& word) {
      return unit_after(known, word) && word != "m";
    };
    const auto others = std::ranges::stable_partition(headings, is_name);
    layout.remarks = words_of(join(others, " "));
    headings.erase(others.begin(), others.end());
  }
  // R quotes its row names, but not its numbers, and gives those names no heading.
  if (headings.size() + 1 == layout.columns && lines[data].starts_with('"') &&
      std::ranges::count(lines[data], '"') < static_cast<Index>(2 * layout.columns))
    headings.emplace(headings.begin());
  layout.columns = headings.size();
  layout.model_line = header + 1;
  const Index below = take_units(lines, header, 1, data, known, layout);
  return {header, below > header ? below : take_units(lines, header, -1, data, known, layout)};
}

}  // namespace

TableLayout find_layout(const Lines& lines, const ColumnNames& known, const std::string& name) {
  if (std::ranges::any_of(lines,
                          [](const std::string& line) { return std::ssize(line) > longest_line; }))
    throw bad_input("'{}' is not a text file with a row on each line", name);
  TableLayout layout{.separator = find_separator(lines)};
  const Index sure = first_sure_row(lines, layout.separator, name);
  const Cells row = cells_of(lines[sure], layout.separator);
  layout.columns = row.size();
  layout.model_line = sure + 1;
  layout.rows_have_names = !is_value(row[0]);

  Index header = -1;
  for (Index line = 0, best = 2; line < sure; ++line) {
    const Index score = header_score(lines[line], known, layout);
    if (score >= best) header = line, best = score;
  }
  const auto used =
      header < 0 ? std::array<Index, 2>{-1, -1} : take_header(lines, header, sure, known, layout);
  Index skipped = std::ranges::max(used) + 1;
  while (header < 0 && skipped < sure && !may_be_data(lines[skipped], layout)) ++skipped;
  for (Index line = 0; line < sure; ++line) {
    if (std::ranges::count(used, line) == 0)
      std::ranges::move(words_of(lines[line]), std::back_inserter(layout.remarks));
  }
  layout.first_line = skipped + 1;
  return layout;
}

Cells cells_of(std::string_view line, char separator, std::size_t width) {
  const bool is_rule = is_blank_or_rule(line) && (line.find("--") != std::string_view::npos ||
                                                  line.find("==") != std::string_view::npos);
  Cells cells = is_rule ? Cells{} : split_cells(without_comment(line), separator, width);
  if (std::ranges::all_of(cells, &std::string::empty)) cells.clear();
  return cells;
}

std::optional<double> cell_number(std::string cell, bool decimal_comma) {
  if (decimal_comma) std::ranges::replace(cell, ',', '.');
  return parse_fortran_number(std::move(cell));
}

std::vector<std::string> words_of(std::string_view text) {
  std::string plain = lower_case(text);
  std::ranges::replace_if(plain, [](unsigned char c) { return std::ispunct(c) != 0; }, ' ');
  return split_cells(plain, ' ');
}

std::optional<std::string> unit_after(const ColumnNames& names, const std::string& heading) {
  const std::vector<std::string> all = words_of(heading);
  const std::span words(all);
  for (std::size_t length = words.size(); length > 0; --length) {
    if (std::ranges::count(names, join(words.first(length), "")) == 0) continue;
    const bool has_in = words.size() > length + 1 && words[length] == "in";
    return join(words.subspan(has_in ? length + 1 : length), " ");
  }
  return std::nullopt;
}

}  // namespace ridgepoint

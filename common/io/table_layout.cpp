#include "common/io/table_layout.hpp"

#include <algorithm>
#include <cctype>
#include <ranges>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/io/text_lines.hpp"

namespace ridgepoint {
namespace {

using Lines = std::vector<std::string>;
using Cells = std::vector<std::string>;

/// A number, or what stands where one is missing.
bool is_value(const std::string& cell) {
  return cell_number(cell) || (cell.starts_with('#') && !is_comment(cell)) ||
         is_among(join(words_of(cell), ""), {"nan", "inf", "infinity", "na", "null"});
}

Index count_values(const Cells& cells) { return std::ranges::count_if(cells, is_value); }

/// The first that stands in most of the last rows and leaves no two numbers in one cell.
char find_separator(const Lines& lines) {
  for (const char separator : {';', '\t', '|', ','}) {
    Index votes = 0;
    for (const std::string& line : lines | std::views::reverse | std::views::take(200)) {
      const Cells cells = cells_of(line, separator);
      if (cells.empty() || line.find_first_of("0123456789") == std::string::npos) continue;
      const bool joins_numbers = std::ranges::any_of(cells, [](const std::string& cell) {
        const Cells words = split_cells(cell, ' ');
        return words.size() > 1 && count_values(words) == std::ssize(words);
      });
      votes += cells.size() > 1 && !joins_numbers ? 2 : -1;
    }
    if (votes > 0) return separator;
  }
  return ' ';
}

/// The cells of a line that may be a header or a row of units; none if it has values.
Cells headings_of(std::string line, char separator) {
  if (is_comment(line)) {  // whose separator need not be that of the data
    line.erase(0, line.find_first_not_of("#%!/ \t"));
    if (line.find(": ") != std::string::npos) line.erase(0, line.find(": ") + 1);  // "columns: x y"
    separator = (line + ' ')[std::min(line.find_first_of(";|,"), line.size())];
  }
  Cells headings;
  for (const std::string& cell : cells_of(line, separator)) {
    const bool is_unit = separator == ' ' && cell.find_first_of("([") == 0 && !headings.empty() &&
                         headings.back().find_first_of("([") == std::string::npos;
    (is_unit ? headings.back() : headings.emplace_back()) += cell;  // "x (m)" is one heading
  }
  return count_values(headings) == 0 ? headings : Cells{};
}

/// The line above `data` with the most known names, or -1. A plain line qualifies by two names or
/// by its width. A comment needs the right width and half of its names known, or a symbol such as
/// q, and ranks lower.
Index find_header(const Lines& lines, Index data, const ColumnNames& known,
                  const TableLayout& layout) {
  std::pair<bool, std::size_t> best;
  Index header = -1;
  for (Index line = 0; line < data; ++line) {
    Cells names = headings_of(lines[line], layout.separator);
    const bool fits = names.size() == layout.columns;
    std::erase_if(names, [&](const std::string& name) { return !unit_after(known, name); });
    names.erase(std::ranges::unique(names).begin(), names.end());
    const bool plain = !is_comment(lines[line]);
    const bool qualifies = plain ? fits || names.size() >= 2
                                 : fits && (2 * names.size() >= layout.columns ||
                                            (names.size() == 1 && names[0].size() <= 2));
    const std::pair rank(plain && fits && !names.empty(), names.size());
    if (qualifies && rank >= best) header = line, best = rank;
  }
  return header;
}

/// Appends the line's cells to the headings, if the one under the first known name is a unit.
bool take_units(const std::string& line, const ColumnNames& known, TableLayout& layout) {
  Cells& headings = layout.headings;
  Cells units = headings_of(line, layout.separator);
  if (layout.separator != ' ' && units.size() < headings.size()) units.resize(headings.size());
  if (units.size() != headings.size()) return false;
  const auto first = std::ranges::find_if(
      headings, [&](const std::string& name) { return unit_after(known, name).has_value(); });
  const std::string unit = lower_case(units[(first - headings.begin()) % std::ssize(headings)]);
  if (unit.empty() ||
      !(unit.find_first_of("([") == 0 || std::ranges::count(units, unit) > 1 ||
        is_among(unit, {"m", "km", "ft", "kg", "s", "sec", "seconds", "ms", "msec", "us"})))
    return false;
  for (std::size_t n = 0; n < units.size(); ++n)
    headings[n] += units[n].empty() ? "" : " (" + units[n] + ")";
  return true;
}

/// Above a table without a header: words, or a lone count. Anything else may be a broken row.
bool is_title(const std::string& line, const TableLayout& layout) {
  const Cells cells = cells_of(line, layout.separator);
  if (cells.empty()) return true;
  if (trim(line).find_first_not_of("0123456789") == std::string::npos) return layout.columns > 1;
  return line.find_first_not_of("0123456789+-.eEdD;\t|, ") != std::string::npos &&
         !(cells.size() == layout.columns && is_value(cells[0]));
}

}  // namespace

TableLayout find_layout(const Lines& lines, const ColumnNames& known, const std::string& name) {
  if (std::ranges::any_of(lines, [](const auto& line) { return std::ssize(line) > longest_line; }))
    throw bad_input("'{}' is not a text file with a row on each line", name);
  TableLayout layout{.separator = find_separator(lines)};
  // The first line with half as many values as the fullest is surely data.
  const auto values = [&](const auto& line) {
    return count_values(cells_of(line, layout.separator));
  };
  Index most = 0;
  for (const std::string& line : lines | std::views::reverse | std::views::take(200))
    most = std::max(most, values(line));
  if (most == 0) throw bad_input("'{}' holds no table of numbers", name);
  Index data = 0;
  while (2 * values(lines[data]) < most) ++data;
  const Cells row = cells_of(lines[data], layout.separator);
  layout.columns = row.size();
  layout.rows_have_names = !is_value(row[0]);

  const Index header = find_header(lines, data, known, layout);
  Index units = header;
  if (header >= 0) {
    layout.headings = headings_of(lines[header], layout.separator);
    // R quotes its row names, but not its numbers, and gives those names no heading.
    if (layout.headings.size() + 1 == row.size() && lines[data][0] == '"' &&
        lines[data].back() != '"')
      layout.headings.emplace(layout.headings.begin());
    layout.columns = layout.headings.size();
    Index below = header + 1;
    while (below < data && words_of(lines[below]).empty()) ++below;
    for (const Index line : {below, header - 1})
      if (units == header && line >= 0 && take_units(lines[line], known, layout)) units = line;
  }
  Index skipped = std::max(header, units) + 1;
  while (header < 0 && skipped < data && is_title(lines[skipped], layout)) ++skipped;
  for (Index line = 0; line < data; ++line) {
    if (line != header && line != units)
      std::ranges::move(words_of(lines[line]), std::back_inserter(layout.remarks));
  }
  layout.first_line = skipped + 1;
  layout.model_line = (header < 0 ? data : header) + 1;
  return layout;
}

Cells cells_of(std::string_view line, char separator, std::size_t width) {
  const auto is_dash = [](char a, char b) { return a == b && (a == '-' || a == '='); };
  const bool is_rule = line.find_first_not_of("-=_+:|,; \t") == std::string_view::npos;
  if ((is_rule && std::ranges::adjacent_find(line, is_dash) != line.end()) || is_comment(line))
    return {};
  // A '#' after a blank starts a comment if it follows a number, unlike in "Well #3".
  for (auto at = line.find('#', 1); at != std::string_view::npos; at = line.find('#', at + 1)) {
    const std::string_view before = trim(line.substr(0, at));
    if (before.empty() || std::isblank(line[at - 1]) == 0 || !is_comment(line.substr(at))) continue;
    if (std::isdigit(before.back()) != 0 || line.substr(at).starts_with("# "))
      line = line.substr(0, at);
  }
  Cells cells = split_cells(line, separator, width);
  if (std::ranges::all_of(cells, &std::string::empty)) cells.clear();
  return cells;
}

std::optional<double> cell_number(std::string cell) {
  std::ranges::replace(cell, ',', '.');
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

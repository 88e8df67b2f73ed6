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

/// The last lines show the form of the data, however many titles there are.
auto last_of(const Lines& lines) { return lines | std::views::reverse | std::views::take(200); }

/// A number, or what stands where one is missing.
bool is_value(const std::string& cell) {
  return cell_number(cell) || cell == "NA" ||
         is_among(lower_case(cell), {"nan", "inf", "-inf", "n/a", "null"});
}

Index count_values(const Cells& cells) { return std::ranges::count_if(cells, is_value); }

/// The first separator that splits numbers off a third of the rows. Blanks win where they do that
/// better.
char find_separator(const Lines& lines) {
  for (const char separator : {';', '\t', '|', ','}) {
    Index votes = 0;
    for (const std::string& line : last_of(lines)) {
      const Cells cells = cells_of(line, separator);
      if (cells.empty() || line.find_first_of("0123456789") == std::string::npos) continue;
      const Index lost = count_values(cells_of(line, ' ')) - count_values(cells);
      const auto joins_numbers = [](const std::string& cell) {
        return count_values(split_cells(cell, ' ')) > 1;
      };
      const bool splits = cells.size() > 1 && count_values(cells) > 0;
      votes += splits && !(lost > 0 && std::ranges::any_of(cells, joins_numbers)) ? 2 : -1;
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
    const std::size_t mark = line.find_first_of(";|,");
    separator = mark == std::string::npos ? ' ' : line[mark];
  }
  Cells headings;
  for (const std::string& cell : cells_of(line, separator)) {
    const bool is_unit = separator == ' ' && cell.find_first_of("([") == 0 && !headings.empty() &&
                         headings.back().find_first_of("([") == std::string::npos;
    (is_unit ? headings.back() : headings.emplace_back()) += cell;  // "x (m)" is one heading
  }
  return count_values(headings) == 0 ? headings : Cells{};
}

/// Of the lines above `data`, the one with the most known names, or -1. A plain line needs two of
/// them or the table's width. A comment needs that width and known names for half, or a symbol.
Index find_header(const Lines& lines, Index data, const ColumnNames& known, TableLayout& layout) {
  std::pair<bool, std::size_t> best;
  Index header = -1;
  for (Index line = 0; line < data; ++line) {
    Cells headings = headings_of(lines[line], layout.separator);
    // R quotes its row names, but not its numbers, and gives those names no heading.
    if (headings.size() + 1 == layout.columns && lines[data][0] == '"' && lines[data].back() != '"')
      headings.emplace(headings.begin());
    Cells names = headings;
    std::erase_if(names, [&](const std::string& name) { return !unit_after(known, name); });
    names.erase(std::ranges::unique(names).begin(), names.end());
    const bool fits = headings.size() == layout.columns;
    const bool plain = !is_comment(lines[line]);
    const bool is_named =
        2 * names.size() >= layout.columns || (!names.empty() && names[0].size() == 1);
    if (plain ? !fits && names.size() < 2 : !fits || !is_named) continue;
    const std::pair rank(plain && fits && !names.empty(), names.size());
    if (rank > best || best.second == 0) header = line, best = rank, layout.headings = headings;
  }
  return header;
}

/// Appends the line's cells to the headings, if the one under the first known name is a unit.
bool take_units(const std::string& line, const ColumnNames& known, TableLayout& layout) {
  Cells& headings = layout.headings;
  Cells units = headings_of(lower_case(line), layout.separator);
  if (layout.separator != ' ' && units.size() < headings.size()) units.resize(headings.size());
  if (units.size() != headings.size()) return false;
  std::size_t first = 0;
  while (first + 1 < units.size() && !unit_after(known, headings[first])) ++first;
  const std::string& unit = units[first];
  const bool is_usual = is_among(unit, {"m", "km", "ft", "kg", "s", "sec", "seconds", "ms", "us"});
  if (unit.empty() ||
      !(is_usual || unit[0] == '(' || unit[0] == '[' || std::ranges::count(units, unit) > 1))
    return false;
  for (std::size_t n = 0; n < units.size(); ++n)
    headings[n] += units[n].empty() ? "" : " (" + units[n] + ")";
  return true;
}

/// Above a table without a header: words, or a lone count. Anything else may be a broken row.
bool is_title(const std::string& line, const TableLayout& layout) {
  const Cells cells = cells_of(line, layout.separator);
  if (cells.empty()) return !may_be_a_row(line, layout);
  if (trim(line).find_first_not_of("0123456789") == std::string::npos) return layout.columns > 1;
  const bool is_shaped_as_a_row = cells.size() == layout.columns || layout.rows_have_names;
  return line.find_first_not_of("0123456789+-.eEdD;\t|, ") != std::string::npos &&
         !(is_shaped_as_a_row && 2 * count_values(cells) >= std::ssize(cells));
}

}  // namespace

TableLayout find_layout(const Lines& lines, const ColumnNames& known, const std::string& name) {
  if (std::ranges::any_of(lines, [](const auto& line) { return std::ssize(line) > longest_line; }))
    throw bad_input("'{}' is not a text file with a row on each line", name);
  TableLayout layout{.separator = find_separator(lines)};
  const auto values = [&](const auto& line) {
    return count_values(cells_of(line, layout.separator));
  };
  Index most = 0;
  for (const std::string& line : last_of(lines)) most = std::max(most, values(line));
  if (most == 0) throw bad_input("'{}' holds no table of numbers", name);
  Index data = 0;  // the first line that is surely a row
  while (values(lines[data]) < most) ++data;
  layout.columns = cells_of(lines[data], layout.separator).size();
  layout.rows_have_names = !is_value(cells_of(lines[data], layout.separator)[0]);

  const Index header = find_header(lines, data, known, layout);
  Index units = -1;
  if (header >= 0) {
    layout.columns = layout.headings.size();
    Index below = header + 1;
    while (below < data && words_of(lines[below]).empty()) ++below;
    for (const Index line : {below, header - 1})
      if (units < 0 && line >= 0 && take_units(lines[line], known, layout)) units = line;
  }
  Index skipped = std::max(header, units) + 1;
  while (header < 0 && skipped < data && is_title(lines[skipped], layout)) ++skipped;
  for (Index line = 0; line < skipped; ++line) {
    const std::string& text = lines[line];
    const bool is_taken = line == header || line == units;
    add_remark(is_taken ? text.substr(std::min(text.find(" #"), text.size())) : text, layout);
  }
  layout.first_line = skipped + 1;
  layout.widths_line = (header < 0 ? data : header) + 1;
  return layout;
}

void add_remark(std::string_view text, TableLayout& layout) {
  const Cells words = split_cells(text, ' ');
  for (std::size_t n = 0; n < words.size(); ++n) {
    if (n == 0 || !cell_number(words[n - 1]) || std::ispunct(words[n][0]) != 0)  // unlike "12 km"
      std::ranges::move(words_of(words[n]), std::back_inserter(layout.remarks));
  }
}

bool may_be_a_row(std::string_view line, const TableLayout& layout) {
  if (!is_comment(line) || line.size() < 2 || std::isblank(line[1]) != 0) return false;
  const Cells cells = split_cells(line, layout.separator, layout.columns);
  return cells.size() == layout.columns && count_values(cells) >= std::ssize(cells) / 2 &&
         (layout.rows_have_names || !cell_number(cells[0].substr(1)));
}

Cells cells_of(std::string_view line, char separator, std::size_t width) {
  const bool is_rule = line.find_first_not_of("-=_+:|,; \t") == std::string_view::npos;
  if ((is_rule && std::min(line.find("--"), line.find("==")) < line.size()) || is_comment(line))
    return {};
  // A '#' after a blank starts a comment, unless it is part of a name such as "Well #3".
  for (auto at = line.find('#'); at < line.size(); at = line.find('#', at + 1)) {
    const bool ends_the_row = (separator == ' ' || line.find(separator, at) > line.size()) &&
                              std::isdigit(trim(line.substr(0, at)).back()) != 0;
    if (std::isblank(line[at - 1]) != 0 && (ends_the_row || line.substr(at).starts_with("# ")))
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

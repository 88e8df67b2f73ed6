#include "common/io/table_layout.hpp"

#include <algorithm>
#include <cctype>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/io/text_lines.hpp"

namespace ridgepoint {
namespace {

constexpr std::size_t lines_that_decide_the_separator = 200;

using Lines = std::vector<std::string>;
using Cells = std::vector<std::string>;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool starts_with_failed_cell(std::string_view text) {  // of a spreadsheet
  const auto errors = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  return std::ranges::any_of(errors, [&](const char* error) { return text.starts_with(error); });
}

/// A number, or what stands where one is missing.
bool is_value(const std::string& cell) {
  const bool has_sign = cell.starts_with('-') || cell.starts_with('+');
  return cell_number(cell, true) || starts_with_failed_cell(cell) ||
         is_among(lower_case(cell.substr(has_sign ? 1 : 0)),
                  {"nan", "inf", "infinity", "n/a", "na", "null"});
}

Index count_values(const Cells& cells) { return std::ranges::count_if(cells, is_value); }

bool is_comment(std::string_view line) {
  line = trim(line);
  return !starts_with_failed_cell(line) && (line.starts_with('#') || line.starts_with('%') ||
                                            line.starts_with('!') || line.starts_with("//"));
}

bool is_blank_or_rule(std::string_view line) {
  return line.find_first_not_of("#%!/-=_+:|,; \t") == std::string_view::npos;
}

std::string_view without_comment(std::string_view line) {
  return is_comment(line) ? std::string_view() : line.substr(0, line.find(" # "));
}

/// The one that leaves the fewest digits in cells that are not numbers. Among equals, a comma
/// comes last but for blanks, because it may be a decimal mark.
char find_separator(const Lines& lines) {
  const auto misfits = [&](char separator) {
    Index digits = 0;
    std::size_t seen = 0;
    for (auto line = lines.rbegin(); line != lines.rend() && seen < lines_that_decide_the_separator;
         ++line) {
      const Cells cells = cells_of(*line, separator);
      seen += cells.empty() ? 0 : 1;
      for (const std::string& cell : cells) {
        if (!cell_number(cell, true))
          digits += std::ranges::count_if(cell, [](unsigned char c) { return std::isdigit(c); });
      }
    }
    return digits;
  };
  const auto last = std::find_if(lines.rbegin(), lines.rend(), [](const std::string& line) {
    return !trim(without_comment(line)).empty();
  });
  std::string candidates = ";\t|, ";
  std::erase_if(candidates, [&](char separator) {
    return separator != ' ' && (last == lines.rend() || last->find(separator) == std::string::npos);
  });
  return std::ranges::min(candidates, {}, misfits);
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

/// The words of a line, if it has one for each column and no values. Only a header that is not a
/// comment may have more, for columns that are left empty.
Cells words_for_columns(std::string_view line, const TableLayout& layout) {
  if (is_blank_or_rule(line)) return {};
  const bool comment = is_comment(line);
  if (comment) line.remove_prefix(line.find_first_not_of("#%!/ \t"));
  Cells words;
  for (const std::string& cell : split_cells(line, layout.separator)) {
    const bool is_unit = cell.starts_with('(') || cell.starts_with('[');
    if (layout.separator == ' ' && is_unit && !words.empty() && !words.back().ends_with(')') &&
        !words.back().ends_with(']')) {
      words.back() += cell;  // "x (m)" is one heading
    } else {
      words.push_back(cell);
    }
  }
  if (words.size() > layout.columns && words.front().ends_with(':'))  // "columns: x y z"
    words.erase(words.begin(), words.end() - static_cast<Index>(layout.columns));
  const bool fits = comment ? words.size() == layout.columns : words.size() >= layout.columns;
  return fits && count_values(words) == 0 ? words : Cells{};
}

bool names_an_axis(const std::string& heading) {
  return is_among(name_and_unit(heading).first,
                  {"x", "sx", "gx", "rx", "easting", "t", "time", "twt", "tau"});
}

/// Told from a remark by the word under the first axis.
bool gives_units(const Cells& words, const Cells& headings) {
  if (words.size() != headings.size()) return false;
  const std::string& word = words[std::ranges::find_if(headings, names_an_axis) - headings.begin()];
  return word.starts_with('(') || word.starts_with('[') || std::ranges::count(words, word) > 1 ||
         is_among(lower_case(word), {"m", "km", "ft", "s", "sec", "seconds", "ms", "msec", "us"});
}

/// The nearest line above the data that names an axis, with the units that a line below may give.
/// Returns the number of lines up to the end of these two, or 0.
Index take_header_with_axes(const Lines& lines, Index data, TableLayout& layout) {
  for (Index line = data - 1; line >= 0; --line) {
    const Cells headings = words_for_columns(lines[line], layout);
    if (std::ranges::none_of(headings, names_an_axis)) continue;
    layout.headings = headings;
    layout.header_is_comment = is_comment(lines[line]);
    Index next = line + 1;
    while (next < data && is_blank_or_rule(lines[next])) ++next;
    const Cells units = words_for_columns(lines[next], layout);
    if (!gives_units(units, headings)) return line + 1;
    for (std::size_t n = 0; n < units.size(); ++n) layout.headings[n] += " (" + units[n] + ")";
    return next + 1;
  }
  return 0;
}

/// Else the nearest line that fits. A comment has to stand right above the data.
Index take_other_header(const Lines& lines, Index data, TableLayout& layout) {
  for (Index line = data - 1; line >= 0; --line) {
    if (is_comment(lines[line]) && line < data - 1) continue;
    layout.headings = words_for_columns(lines[line], layout);
    if (layout.headings.empty()) continue;
    layout.header_is_comment = is_comment(lines[line]);
    return line + 1;
  }
  return 0;
}

/// In a table without a header, as against a title. It may have been saved with another separator.
bool may_be_data(const std::string& line, const TableLayout& layout) {
  return std::ranges::any_of(std::string_view(";\t|, "), [&](char separator) {
    const Cells cells = cells_of(line, separator);
    return cells.size() == layout.columns && is_value(cells[0]);
  });
}

}  // namespace

TableLayout find_layout(const Lines& lines, const std::string& name) {
  TableLayout layout{.separator = find_separator(lines)};
  const Index sure = first_sure_row(lines, layout.separator, name);
  const Cells row = cells_of(lines[sure], layout.separator);
  layout.columns = row.size();
  layout.full_line = sure + 1;
  layout.rows_have_names = !is_value(row[0]);

  Index skipped = take_header_with_axes(lines, sure, layout);
  if (skipped == 0) skipped = take_other_header(lines, sure, layout);
  if (layout.headings.empty()) {
    while (skipped < sure && !may_be_data(lines[skipped], layout)) ++skipped;
  } else {
    layout.columns = layout.headings.size();
  }
  layout.first_line = skipped + 1;
  return layout;
}

Cells cells_of(std::string_view line, char separator) {
  const bool is_rule = is_blank_or_rule(line) && (line.find("--") != std::string_view::npos ||
                                                  line.find("==") != std::string_view::npos);
  return is_rule ? Cells{} : split_cells(without_comment(line), separator);
}

std::optional<double> cell_number(std::string cell, bool decimal_comma) {
  if (decimal_comma) std::ranges::replace(cell, ',', '.');
  // Fortran writes 1.5D+03.
  std::ranges::replace_if(cell, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  return parse_number(cell);
}

std::pair<std::string, std::string> name_and_unit(const std::string& heading) {
  const std::string text = lower_case(heading);
  const auto cut = std::min(text.find_first_of("([_/ "), text.size());
  std::string unit = text.substr(cut);
  std::erase_if(
      unit, [](char c) { return std::string_view("()[]_ ").find(c) != std::string_view::npos; });
  return {text.substr(0, cut), unit.starts_with('/') ? unit.substr(1) : unit};
}

}  // namespace ridgepoint

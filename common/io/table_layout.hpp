// Tells a table's data from what stands above it: titles, comments, rules, a header and its units.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint {

struct TableLayout {
  char separator = ' ';
  std::size_t columns = 0;
  std::vector<std::string> headings;  ///< with the units of a row below them; may be empty
  bool header_is_comment = false;
  bool rows_have_names = false;  ///< the first column holds text
  Index first_line = 0;          ///< of the data, counted from 1
  Index full_line = 0;           ///< without headings, this line gives the number of columns
};

/// What may be a broken row counts as data, so that it is refused and not lost.
TableLayout find_layout(const std::vector<std::string>& lines, const std::string& name);

/// None for a comment or a rule.
std::vector<std::string> cells_of(std::string_view line, char separator);

std::optional<double> cell_number(std::string cell, bool decimal_comma);

/// "Depth (km)" gives {"depth", "km"}.
std::pair<std::string, std::string> name_and_unit(const std::string& heading);

}  // namespace ridgepoint

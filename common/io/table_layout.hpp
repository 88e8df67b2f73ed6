// Tells a table's data from what stands above it: titles, comments, a header and its units.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint {

/// Names of columns, in lower case and without anything but letters and digits: "posx".
using ColumnNames = std::vector<std::string>;

struct TableLayout {
  char separator = ' ';
  std::size_t columns = 0;
  std::vector<std::string> headings;  ///< with the units of a row next to them; may be empty
  std::vector<std::string> remarks;   ///< the words of titles and comments, in lower case
  Index first_line = 0;               ///< of the data, counted from 1
  Index widths_line = 0;              ///< which gives the number of columns
  bool rows_have_names = false;       ///< the first column holds text
};

/// The `known` names tell a header from a remark. What may be a broken row counts as data, so that
/// it is refused and not lost.
TableLayout find_layout(const std::vector<std::string>& lines, const ColumnNames& known,
                        const std::string& name);

/// Leaves out a word that follows a number.
void add_remark(std::string_view text, TableLayout& layout);

/// For a comment that may be a row whose first cell is a name such as #1, or an error such as #N/A.
bool may_be_a_row(std::string_view line, const TableLayout& layout);

/// None for a comment, a rule or an empty row. `width` is that of split_cells().
std::vector<std::string> cells_of(std::string_view line, char separator, std::size_t width = 0);

/// With a decimal point or comma.
std::optional<double> cell_number(std::string cell);

/// In lower case: "Rec_X (km)" gives {"rec", "x", "km"}.
std::vector<std::string> words_of(std::string_view text);

/// What follows one of the names in a heading: "Rec_X (km)" gives "km" for "recx".
std::optional<std::string> unit_after(const ColumnNames& names, const std::string& heading);

}  // namespace ridgepoint

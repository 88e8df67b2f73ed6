// From the bytes of a text file to its lines and cells.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ridgepoint {

/// Takes UTF-8 with or without a byte-order mark, UTF-16 with one, and LF, CR LF or CR. Typographic
/// minus signs and no-break spaces become plain ones. `name` is for the refusal of a binary file.
std::vector<std::string> text_lines(const std::string& bytes, const std::string& name);

/// Trimmed and unquoted, without empty cells at the end. A `separator` of ' ' stands for any run
/// of blanks.
std::vector<std::string> split_cells(std::string_view line, char separator);

}  // namespace ridgepoint

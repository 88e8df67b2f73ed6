// From the bytes of a text file to its lines and cells.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ridgepoint {

inline constexpr int longest_line = 65536;  ///< of a table, in bytes

inline bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFE\xFF") || bytes.starts_with("\xFF\xFE");
}

/// Takes UTF-8 with or without a byte-order mark, UTF-16 with one, and LF, CR LF or CR. Typographic
/// minus signs and no-break spaces become plain ones. `name` is for the refusal of a binary file.
std::vector<std::string> text_lines(const std::string& bytes, const std::string& name);

bool is_comment(std::string_view line);

/// Trimmed and unquoted, without the empty cells at the end that lie beyond `width`. A `separator`
/// of ' ' stands for any run of blanks.
std::vector<std::string> split_cells(std::string_view line, char separator, std::size_t width = 0);

}  // namespace ridgepoint

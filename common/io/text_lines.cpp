#include "common/io/text_lines.hpp"

#include <boost/token_functions.hpp>
#include <iconv.h>

#include <array>
#include <memory>

#include "common/base/error.hpp"
#include "common/base/text.hpp"

namespace ridgepoint {
namespace {

/// `bytes` start with a byte-order mark. What follows a broken character becomes zeros.
std::string utf16_to_utf8(std::string bytes) {
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", "UTF-16"),
                                                          iconv_close);
  iconv(converter.get(), &in, &unread, &out, &room);
  if (unread == 0) text.resize(text.size() - room);
  return text;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

}  // namespace

std::vector<std::string> text_lines(const std::string& bytes, const std::string& name) {
  std::string text = is_utf16(bytes) ? utf16_to_utf8(bytes) : bytes;
  if (text.find('\0') != std::string::npos) {
    throw bad_input("'{}' is not a text file; save it as CSV or plain text, in UTF-8", name);
  }
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> plain_forms{
      {{"\uFEFF", ""},
       {"\x1A", ""},
       {"\u2212", "-"},
       {"\u00A0", " "},
       {"\r\n", "\n"},
       {"\r", "\n"}}};
  for (const auto& [from, to] : plain_forms) text = replaced(text, from, to);
  return split(text, '\n');
}

bool is_comment(std::string_view line) {
  line = trim(line);
  return line.starts_with('#') || line.starts_with('%') || line.starts_with('!') ||
         line.starts_with("//");
}

std::vector<std::string> split_cells(std::string_view line, char separator, std::size_t width) {
  // Without an escape character, so that a backslash is text.
  boost::escaped_list_separator<char> next_cell(
      "", separator == ' ' ? " \t" : std::string{separator}, "\"");
  std::vector<std::string> cells;
  cells.reserve(width);
  std::string cell;
  for (const auto* at = line.begin(); next_cell(at, line.end(), cell);) {
    if (separator != ' ' || !cell.empty()) cells.emplace_back(trim(cell));
  }
  while (cells.size() > width && cells.back().empty()) cells.pop_back();
  return cells;
}

}  // namespace ridgepoint

#include "common/io/text_lines.hpp"

#include <array>

#include "common/base/error.hpp"
#include "common/base/text.hpp"

namespace ridgepoint {
namespace {

/// Pairs of surrogates are passed on as they are: only digits and names matter here.
std::string utf16_to_utf8(std::string_view bytes, bool big_endian) {
  std::string text;
  const auto put = [&](unsigned byte) { text += static_cast<char>(byte); };
  for (std::size_t n = 0; n + 1 < bytes.size(); n += 2) {
    const unsigned high = static_cast<unsigned char>(bytes[big_endian ? n : n + 1]);
    const unsigned code = high << 8U | static_cast<unsigned char>(bytes[big_endian ? n + 1 : n]);
    if (code >= 0x800) put(0xE0 | code >> 12U);
    if (code >= 0x80) put(code >= 0x800 ? 0x80 | (code >> 6U & 0x3FU) : 0xC0 | code >> 6U);
    put(code >= 0x80 ? 0x80 | (code & 0x3FU) : code);
  }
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
  const bool big_endian = bytes.starts_with("\xFE\xFF");
  std::string text =
      big_endian || bytes.starts_with("\xFF\xFE") ? utf16_to_utf8(bytes, big_endian) : bytes;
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

std::vector<std::string> split_cells(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (const char c : line) {
    const bool separates = c == separator || (separator == ' ' && c == '\t');
    if (c == '"') {
      quoted = !quoted;
    } else if (quoted || !separates) {
      cells.back() += c;
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = std::string(trim(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

}  // namespace ridgepoint

#include "miniapps/xgc_push/files/fortran.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string>

#include "common/base/text.hpp"

namespace ridgepoint::xgc {
namespace {

constexpr std::size_t field_width = 16;

struct Cursor {
  std::string_view text;
  std::size_t at = 0;

  [[nodiscard]] bool sees(std::string_view choices) const {
    return at < text.size() && choices.find(text[at]) != std::string_view::npos;
  }
  bool takes(std::string_view choices) {
    const bool found = sees(choices);
    at += found ? 1 : 0;
    return found;
  }
  std::size_t take_digits() {
    const std::size_t first = at;
    while (at < text.size() && text[at] >= '0' && text[at] <= '9') ++at;
    return at - first;
  }
};

std::size_t length_of_no_value(std::string_view text) {
  if (text.starts_with('*'))
    return std::min({text.find_first_not_of('*'), text.size(), field_width});
  Cursor cursor{text};
  cursor.takes("+-");
  const std::string word = lower_case(text.substr(cursor.at, 8));
  for (const std::string_view name : {"infinity", "inf", "nan"}) {
    if (word.starts_with(name)) return cursor.at + name.size();
  }
  return 0;
}

/// With its sign and without its letter; empty if there is none.
std::string_view take_exponent(Cursor& cursor) {
  Cursor ahead = cursor;
  const bool lettered = ahead.takes("EeDd");
  const std::size_t first = ahead.at;
  if (!ahead.takes("+-") && !lettered) return {};
  std::size_t digits = ahead.take_digits();
  if (digits > 2 && ahead.sees(".")) --digits, --ahead.at;  // the next number's first digit
  if (lettered ? digits == 0 : digits != 3) return {};
  cursor = ahead;
  return ahead.text.substr(first, ahead.at - first);
}

}  // namespace

std::optional<double> take_number(std::string_view& text) {
  Cursor cursor{text};
  cursor.takes("+-");
  std::size_t digits = cursor.take_digits();
  const bool has_point = cursor.takes(".");
  digits += cursor.take_digits();
  if (digits == 0) {
    const std::size_t length = length_of_no_value(text);
    text.remove_prefix(length);
    return length > 0 ? std::optional<double>(NAN) : std::nullopt;
  }
  std::string number(text.substr(0, cursor.at));
  if (has_point || cursor.sees("EeDd")) {
    const std::string_view exponent = take_exponent(cursor);
    if (!exponent.empty()) number.append("e").append(exponent);
    if (exponent.starts_with('-') && !parse_number(number)) number = "0";  // too small for a double
  }
  text.remove_prefix(cursor.at);
  return parse_number(number).value_or(NAN);
}

}  // namespace ridgepoint::xgc

#include "miniapps/xgc_push/files/fortran.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "common/base/text.hpp"

namespace ridgepoint::xgc {
namespace {

constexpr std::size_t field_width = 16;

/// Takes it off `text`, and gives it with its sign and without its letter; empty if there is none.
std::string_view take_exponent(std::string_view& text) {
  const std::size_t sign = text.find_first_of("EeDd") == 0 ? 1 : 0;
  const std::size_t first = text.find_first_of("+-", sign) == sign ? sign + 1 : sign;
  std::size_t end = std::min(text.find_first_not_of("0123456789", first), text.size());
  if (end - first > 2 && text.substr(end).starts_with('.')) --end;  // the next number's first digit
  if (first == 0 || (sign == 1 ? end == first : end - first != 3)) return {};
  const std::string_view exponent = text.substr(sign, end - sign);
  text.remove_prefix(end);
  return exponent;
}

}  // namespace

std::optional<double> take_number(std::string_view& text) {
  if (text.starts_with('*')) {
    text.remove_prefix(std::min({text.find_first_not_of('*'), text.size(), field_width}));
    return NAN;
  }
  const char* const begin = text.data() + (text.starts_with('+') ? 1 : 0);
  double ignored = 0;
  const char* const end =
      std::from_chars(begin, text.data() + text.size(), ignored, std::chars_format::fixed).ptr;
  if (end == begin) return std::nullopt;
  std::string number(begin, end);
  text.remove_prefix(end - text.data());
  std::string_view ahead = text.substr(0, field_width);
  if (number.find('.') != std::string::npos || ahead.find_first_of("EeDd") == 0) {
    const std::string_view exponent = take_exponent(ahead);
    text.remove_prefix(ahead.data() - text.data());
    if (!exponent.empty()) number.append("e").append(exponent);
    if (exponent.starts_with('-') && !parse_number(number)) return 0;  // too small for a double
  }
  return parse_number(number).value_or(NAN);
}

}  // namespace ridgepoint::xgc

// Small helpers for reading what people type and writing what they read.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint {

std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(std::span<const std::string> words, std::string_view separator = ", ");

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// The whole text as a finite number, whatever the locale.
std::optional<double> parse_number(std::string_view text);

/// The same, but the exponent may have a D for its E.
std::optional<double> parse_fortran_number(std::string text);

/// The number that a float was most likely written as: 0.1F gives 0.1.
double shortest_decimal(float value);

/// Rounds down to `digits` significant digits, so that a limit as printed is within the limit.
double round_down_digits(double value, int digits);

/// "did you mean 'x'?" if one of `known` is close to `word`; otherwise the list of them.
std::string suggest(std::string_view word, std::span<const std::string> known);

/// Three digits and an SI prefix: (1.234e9, "B") gives "1.23 GB".
std::string with_prefix(double value, std::string_view unit);
std::string format_count(Index count, std::string_view noun);  ///< "1 rank", "2 ranks"
std::string format_hash(std::uint64_t hash);
std::string format_duration(double seconds);
std::string format_shape(const Index3& extents);  ///< "8 x 6 x 4"
std::string format_point(const Point& point);     ///< "(1, 2.5, 3)"

// The present time, in a layout for std::strftime.
std::string utc_now(const char* layout);
std::string local_now(const char* layout);

}  // namespace ridgepoint

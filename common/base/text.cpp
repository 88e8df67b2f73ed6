#include "common/base/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <ctime>
#include <numeric>
#include <ranges>

namespace ridgepoint {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::string format_now(const char* layout, std::tm* (*to_calendar)(const std::time_t*, std::tm*)) {
  const std::time_t now = std::time(nullptr);
  std::tm calendar{};
  std::array<char, 128> text{};
  return {text.data(),
          std::strftime(text.data(), text.size(), layout, to_calendar(&now, &calendar))};
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

std::string_view trim(std::string_view text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(text, separator))
    parts.emplace_back(part.begin(), part.end());
  if (text.empty()) parts.emplace_back();
  return parts;
}

std::string join(std::span<const std::string> words, std::string_view separator) {
  return fmt::format("{}", fmt::join(words, separator));
}

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const char* const begin = text.data();
  const char* const end = begin + text.size();
  const auto [stop, error] = std::from_chars(begin, end, value);
  if (error != std::errc{} || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<double> parse_fortran_number(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  return parse_number(text);
}

double shortest_decimal(float value) {
  return parse_number(fmt::format("{}", value)).value_or(value);
}

double round_down_digits(double value, int digits) {
  const double scale = std::pow(10.0, digits - 1 - std::floor(std::log10(value)));
  return std::floor(value * scale) / scale;
}

std::string suggest(std::string_view word, std::span<const std::string> known) {
  const std::string typed = lower_case(word);
  const auto distance = [&](const std::string& name) {
    const std::string candidate = lower_case(name);
    const std::size_t edits = edit_distance(typed, candidate);
    const bool abbreviates = typed.size() >= 3 && candidate.find(typed) != std::string::npos;
    return abbreviates ? std::min<std::size_t>(edits, 2) : edits;
  };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest != known.end() &&
      distance(*nearest) <=
          std::min(typed.size() - 1, std::max<std::size_t>(2, typed.size() / 3))) {
    return fmt::format("did you mean '{}'?", *nearest);
  }
  return fmt::format("choose from: {}", join(known));
}

std::string with_prefix(double value, std::string_view unit) {
  constexpr std::array prefixes{"", "k", "M", "G", "T", "P", "E"};
  std::size_t power = 0;
  for (; std::abs(value) >= 999.5 && power + 1 < prefixes.size(); ++power) value /= 1000;
  return std::string(trim(fmt::format("{:.3g} {}{}", value, prefixes[power], unit)));
}

std::string format_count(Index count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_hash(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

std::string format_duration(double seconds) {
  if (seconds < 99.5) return fmt::format("{:.0f} s", seconds);
  if (seconds < 99.5 * 60) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

std::string format_shape(const Index3& extents) {
  return fmt::format("{}", fmt::join(extents, " x "));
}

std::string format_point(const Point& point) {
  return fmt::format("({:.10g})", fmt::join(point, ", "));
}

std::string utc_now(const char* layout) { return format_now(layout, gmtime_r); }
std::string local_now(const char* layout) { return format_now(layout, localtime_r); }

}  // namespace ridgepoint

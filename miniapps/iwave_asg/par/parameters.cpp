#include "miniapps/iwave_asg/par/parameters.hpp"

#include <algorithm>
#include <cctype>

#include "common/base/text.hpp"
#include "common/io/files.hpp"
#include "common/io/text_lines.hpp"

namespace ridgepoint::iwave {
namespace {

constexpr Index largest_file_bytes = 1'000'000;

/// An equals sign is a word by itself, and double quotes hold a word together.
std::vector<std::string> words_in(std::string_view line) {
  std::vector<std::string> words;
  for (line = trim(line); !line.empty(); line = trim(line)) {
    const std::size_t closing = line[0] == '"' ? line.find('"', 1) : std::string_view::npos;
    const bool is_quoted = closing != std::string_view::npos;
    const std::size_t length = is_quoted ? closing + 1
                               : line[0] == '='
                                   ? 1
                                   : std::min(line.find_first_of(" \t=", 1), line.size());
    words.emplace_back(is_quoted ? line.substr(1, length - 2) : line.substr(0, length));
    line.remove_prefix(length);
  }
  return words;
}

}  // namespace

Parameters::Parameters(std::span<const std::string> arguments) {
  for (const std::string& argument : arguments) {
    if (argument.starts_with("par="))
      read(read_text(argument.substr(4), largest_file_bytes), argument.substr(4));
  }
  for (const std::string& argument : arguments) {
    const std::size_t equals = argument.find('=');
    if (!argument.starts_with("par="))
      values_[argument.substr(0, equals)] = {argument.substr(equals + 1), "the command line"};
  }
}

void Parameters::read(const std::string& text, const std::string& origin) {
  int number = 0;
  for (const std::string& line : text_lines(text, origin)) {
    const std::vector<std::string> words = words_in(line);
    const std::string place = fmt::format("{}:{}", origin, ++number);
    for (std::size_t n = 1; n + 1 < words.size(); ++n) {
      if (words[n] != "=" || words[n - 1] == "=" || words[n + 1] == "=") continue;
      // To IWAVE, "#order" is just another key, which it never asks for.
      if (std::isalpha(static_cast<unsigned char>(words[n - 1].c_str()[0])) == 0) continue;
      const bool follows_hash =
          std::any_of(words.begin(), words.begin() + static_cast<Index>(n),
                      [](const std::string& word) { return word.starts_with('#'); });
      (follows_hash ? after_hash_ : values_)[words[n - 1]] = {words[n + 1], place};
    }
  }
}

std::optional<std::string> Parameters::text(const std::string& key) {
  understood_.insert(key);
  if (after_hash_.contains(key))
    throw bad_input(
        "{0}: {1} follows a '#' and so looks like a comment, but IWAVE would obey it; write #{1} "
        "to leave it out, or remove the '#'",
        after_hash_.at(key).origin, key);
  if (!values_.contains(key)) return std::nullopt;
  return values_.at(key).text;
}

std::optional<double> Parameters::number(const std::string& key) {
  const auto word = text(key);
  if (!word) return std::nullopt;
  if (const auto value = parse_number(*word)) return value;
  throw error(key, "is not a number");
}

void Parameters::refuse_the_rest() const {
  for (const auto& [key, value] : values_) {
    if (!understood_.contains(key))
      throw error(key, "is not supported; docs/surveys.md lists IWAVE's keys that are");
  }
}

Error Parameters::error(const std::string& key, const std::string& complaint) const {
  if (!values_.contains(key)) return bad_input("IWAVE's key {} is not given, {}", key, complaint);
  const auto& [text, origin] = values_.at(key);
  return bad_input("{}: {:.60}={:.200} {}", origin, key, text, complaint);
}

}  // namespace ridgepoint::iwave

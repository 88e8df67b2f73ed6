// An input file that every rank needs whole.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/base/box.hpp"
#include "common/base/error.hpp"

namespace ridgepoint::xgc {

struct TextFile {
  std::string name;
  std::vector<std::string> lines;

  /// `line` counts from 0.
  template <class... Args>
  [[nodiscard]] Error error(Index line, fmt::format_string<Args...> format, Args&&... args) const {
    return bad_input("{}:{}: {}", name, line + 1, fmt::format(format, std::forward<Args>(args)...));
  }

  [[nodiscard]] bool ends_in_a_digit() const {
    return !lines.empty() && !lines.back().empty() && lines.back().back() >= '0' &&
           lines.back().back() <= '9';
  }

  /// The last line that is not blank.
  [[nodiscard]] Index last_line() const {
    Index line = std::max<Index>(std::ssize(lines) - 1, 0);
    while (line > 0 && lines[line].find_first_not_of(" \t") == std::string::npos) --line;
    return line;
  }
};

}  // namespace ridgepoint::xgc

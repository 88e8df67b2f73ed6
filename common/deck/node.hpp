// One value of a deck, which knows where it was written and so can say what is wrong with it.
#pragma once

#include <array>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/base/box.hpp"
#include "common/base/error.hpp"
#include "common/base/json.hpp"

namespace ridgepoint::deck {

/// Where a value was written: a deck, or the command line.
struct Origin {
  std::string name;
  std::filesystem::path folder;  ///< relative paths start here
};

/// "deck.yaml:7: time.dt". Configurations keep these for checks that must wait for more data.
struct Location {
  std::string text;

  template <class... Args>
  [[nodiscard]] Error error(fmt::format_string<Args...> format, Args&&... args) const {
    return bad_input("{}: {}", text, fmt::format(format, std::forward<Args>(args)...));
  }
};

/// Runs `task`, and puts the location in front of any error that it throws.
template <class Task>
auto at_key(const Location& where, Task task) {
  try {
    return task();
  } catch (const Error& error) {
    throw Error(error.status(), where.error("{}", error.what()).what(), error.ranks_aware());
  }
}

struct Node {
  enum class Kind { absent, scalar, list, map };

  Kind kind = Kind::absent;
  std::string name;  ///< its key in the parent map
  std::string path;  ///< such as sources[0].position
  std::string scalar;
  bool quoted = false;
  std::vector<Node> children;
  std::shared_ptr<const Origin> origin;
  int line = 0;  ///< from 1; 0 if it has none

  [[nodiscard]] bool given() const { return kind != Kind::absent; }
  [[nodiscard]] bool is_map() const { return kind == Kind::map; }
  [[nodiscard]] bool is_list() const { return kind == Kind::list; }
  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] Location location() const;

  /// A copy of the child of that name; if there is none, an absent node that stands for it.
  [[nodiscard]] Node operator[](std::string_view key) const;

  // Typed readers. Each throws a bad-input Error if the value is absent or not of that type.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] double positive() const;
  [[nodiscard]] Index integer(Index least, Index most) const;
  [[nodiscard]] Point point() const;
  [[nodiscard]] Point lengths() const;  ///< three positive numbers
  [[nodiscard]] Index3 integers(Index least, Index most) const;
  [[nodiscard]] std::filesystem::path file() const;
  [[nodiscard]] std::vector<Node> items() const;  ///< of a list; none if absent
  [[nodiscard]] std::vector<Node> triple() const;

  /// Which of `words` this is, in any letter case.
  [[nodiscard]] std::size_t word_among(const std::vector<std::string>& words) const;

  template <class T>
  [[nodiscard]] T choice(std::initializer_list<std::pair<const char*, T>> options) const {
    std::vector<std::string> words;
    for (const auto& option : options) words.emplace_back(option.first);
    return options.begin()[word_among(words)].second;
  }

  /// Which one of `keys` this map has. It must have exactly one.
  [[nodiscard]] std::string one_key_of(const std::vector<std::string>& keys) const;

  template <class... Args>
  [[nodiscard]] Error error(fmt::format_string<Args...> format, Args&&... args) const {
    return location().error(format, std::forward<Args>(args)...);
  }

  /// "expected WHAT, but found ...", or that the key is missing.
  [[nodiscard]] Error mismatch(std::string_view what) const;
};

std::string child_path(std::string_view parent, std::string_view key);

/// "a[0].b" and "a.0.b" both give {"a", "0", "b"}.
std::vector<std::string> path_steps(std::string path);

Json to_json(const Node& node);

}  // namespace ridgepoint::deck

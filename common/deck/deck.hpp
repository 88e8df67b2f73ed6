// A deck: YAML checked against the table of keys that a miniapp declares. The one table refuses
// unknown keys, fills in defaults and prints --help-deck, so the three cannot disagree.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "common/deck/node.hpp"

namespace ridgepoint::deck {

/// A path that only appears as the start of others is a section, which exists in every deck.
/// One that has a row of its own and rows below it is optional: the defaults below it apply
/// only where the deck gives it keys.
struct Key {
  std::string path;      ///< dotted; `[]` stands for each item of a list, `*` for any name
  std::string unit;      ///< empty if it has none
  std::string fallback;  ///< the default, as YAML; empty if there is none
  std::string help;
  /// The keys beside it that say the same in another way, and that a --set of this one removes.
  std::vector<std::string> displaces;
};

using Schema = std::vector<Key>;

/// One part after the other.
Schema joined(std::initializer_list<Schema> parts);

/// Parses the contents of `file`, applies each KEY=VALUE of `settings`, refuses unknown keys and
/// fills in defaults.
Node load(const std::string& text, const std::filesystem::path& file,
          std::span<const std::string> settings, const Schema& schema);

std::string describe(const Schema& schema);

}  // namespace ridgepoint::deck

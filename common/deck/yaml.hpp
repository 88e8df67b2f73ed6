// Turns YAML text into deck nodes. Nothing else in the project sees the YAML library.
#pragma once

#include <memory>
#include <string>

#include "common/deck/node.hpp"

namespace ridgepoint::deck {

// Far above any real deck, and low enough that a runaway alias is refused at once.
inline constexpr Index most_values = 1'000'000;
inline constexpr Index most_text_bytes = 200'000'000;  ///< of values and their paths
inline constexpr int deepest_nesting = 32;

/// `path` names the value in messages. Lines are recorded only for a whole deck, which has none.
Node parse_yaml(const std::string& text, const std::shared_ptr<const Origin>& origin,
                const std::string& path = "");

}  // namespace ridgepoint::deck

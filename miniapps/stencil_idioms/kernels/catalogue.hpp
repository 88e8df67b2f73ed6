// The idioms as data. What each loop reads, writes and computes is found by running its formula
// once, on an accessor that takes notes.
#pragma once

#include <string>
#include <vector>

#include "common/model/kernel.hpp"
#include "miniapps/stencil_idioms/kernels/traits.hpp"

namespace ridgepoint::idioms {

struct Idiom : Traits {
  int streams = 1;
  std::string type;  ///< the name of its struct
  std::vector<std::string> array_names;
  std::vector<model::Loop> traces;  ///< one for each loop

  [[nodiscard]] int array_count() const { return static_cast<int>(array_names.size()); }
  [[nodiscard]] std::string label() const;  ///< its name, with the number of streams if it has one

  /// What a loop does with an array; null if nothing.
  [[nodiscard]] const model::Access* access(int loop, int array) const;
  [[nodiscard]] bool evolves(int array) const;

  /// The bytes of all arrays at one point.
  [[nodiscard]] Index point_bytes(Index value_bytes) const {
    return array_count() * value_bytes + (indexed ? 4 : 0);
  }

  /// Of one step of one point, if no data stays in the cache between its loops.
  [[nodiscard]] Work work(int value_bytes) const;
};

std::vector<std::string> idiom_names();

/// `streams` counts only for the idiom of that name.
Idiom make_idiom(const std::string& name, int streams);

}  // namespace ridgepoint::idioms

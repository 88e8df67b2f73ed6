// The deck, validated.
#pragma once

#include <optional>
#include <vector>

#include "common/deck/deck.hpp"
#include "miniapps/stencil_idioms/kernels/catalogue.hpp"

namespace ridgepoint::idioms {

/// Sizes that change the speed and never the result. 0 leaves one to the program.
struct Tiles {
  Index3 points{};
  Index steps = 0;  ///< in one sweep of a wavefront
};

struct SweepConfig {
  std::vector<Index> working_sets;  ///< bytes for each thread; none for one in each level
  std::vector<int> threads;
  double seconds = 0;
  Index rounds = 0;
};

struct Config {
  std::vector<Idiom> idioms;  ///< several only in a sweep
  int value_bytes = 8;
  std::uint64_t seed = 0;
  Index3 points{};
  deck::Location grid_key;
  Index steps = 0;
  Tiles tiles;
  bool write_state = false;
  std::optional<SweepConfig> sweep;

  /// The variant that `tuned` stands for.
  [[nodiscard]] std::string tuned() const;
};

deck::Schema deck_keys();
Config read_config(const deck::Node& deck);

}  // namespace ridgepoint::idioms

#include "miniapps/stencil_idioms/scaling.hpp"

#include "miniapps/stencil_idioms/config/config.hpp"

namespace ridgepoint::idioms {

std::vector<std::string> grow(const deck::Node& deck, Index factor) {
  const Config config = read_config(deck);
  if (config.sweep) return {};  // every thread has grids of its own
  const Idiom& idiom = config.idioms.front();
  const Index3 factors =
      idiom.indexed ? Index3{1, factor, 1} : growth(config.points, factor, idiom.dimensions);
  return {grown_setting("grid.points", config.points, factors)};
}

}  // namespace ridgepoint::idioms

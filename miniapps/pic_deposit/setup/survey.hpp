// A look at the plasma before any particle is made: one particle stands for each cell.
#pragma once

#include <cmath>

#include "miniapps/pic_deposit/setup/sampler.hpp"

namespace ridgepoint::pic {

/// The extremes of one species over the box.
struct Extremes {
  double density = 0;                                ///< the largest, in 1/m^3, over gamma
  double gyration = 0;                               ///< the highest frequency, in rad/s
  double momentum = 0;                               ///< the largest mean plus thermal spread
  Point debye_length{INFINITY, INFINITY, INFINITY};  ///< m; the shortest where an axis is warm
};

struct Survey {
  double particles = 0;
  std::vector<Extremes> species;
};

/// Of at most so many of the `cells`, which `files` has to cover. If it takes them all, the
/// extremes do not depend on how the box is shared among the ranks. Not collective.
Survey survey(const Config& config, const FileValues& files, const Box& cells,
              Index most_samples = 100'000);

/// The extremes of all ranks' surveys. Collective.
std::vector<Extremes> combined(const Comm& comm, std::vector<Extremes> species);

}  // namespace ridgepoint::pic

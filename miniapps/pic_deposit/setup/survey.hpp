// A look at the plasma before any particle is made: one particle stands for each cell.
#pragma once

#include <cmath>

#include "miniapps/pic_deposit/setup/sampler.hpp"

namespace ridgepoint::pic {

/// The extremes of one species over the box.
struct Extremes {
  double density = 0;         ///< the largest, in 1/m^3, over gamma
  double charge_density = 0;  ///< the largest |rho / eps0|, in V/m^2
  double gyration = 0;        ///< the highest frequency, in rad/s
  double momentum = 0;        ///< the largest mean plus thermal spread
  double beam_density = 0;    ///< the largest where it follows a window, in 1/m^3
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

/// This rank's share of a sample of the cells that a window will come to, once the time step has
/// been settled. Its `particles` are the most that a whole box of them may hold. Not collective.
Survey survey_ahead(const Config& config, const Comm& comm);

/// Raises `species` to the extremes of `more`.
void merge(std::vector<Extremes>& species, std::span<const Extremes> more);

/// The extremes of all ranks' surveys. Collective.
std::vector<Extremes> combined(const Comm& comm, std::vector<Extremes> species);

}  // namespace ridgepoint::pic

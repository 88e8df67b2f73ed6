// The particles and fields at the start. They depend on the deck and its seed alone.
#pragma once

#include <cmath>

#include "miniapps/pic_deposit/setup/sampler.hpp"
#include "miniapps/pic_deposit/solver/solver.hpp"

namespace ridgepoint::pic {

/// The extremes of one species over the box.
struct Extremes {
  double density = 0;                                ///< the largest, in 1/m^3, over gamma
  double gyration = 0;                               ///< the highest frequency, in rad/s
  Point debye_length{INFINITY, INFINITY, INFINITY};  ///< m; the shortest where an axis is warm
};

/// From a sample of the cells, without making any particle.
struct Survey {
  double particles = 0;
  std::vector<Extremes> species;
};

/// Not collective. `files` has to cover the `cells`.
Survey survey(const Config& config, const FileValues& files, const Box& cells,
              Index most_samples = 100'000);

/// The extremes of all ranks' surveys. Collective.
std::vector<Extremes> combined(const Comm& comm, std::vector<Extremes> species);

/// Fills an empty solver. Returns the largest |rho / eps0| of any one species. Collective.
template <class T>
double load(Solver<T>& solver, const FileValues& files);

}  // namespace ridgepoint::pic

// The particles and fields at the start. They depend on the deck and its seed alone.
#pragma once

#include "miniapps/pic_deposit/setup/sampler.hpp"
#include "miniapps/pic_deposit/solver/solver.hpp"

namespace ridgepoint::pic {

/// The extremes of one species over the box.
struct Extremes {
  double density = 0;       ///< the largest, in 1/m^3
  double debye_length = 0;  ///< the shortest where it is warm, in m; 0 if it is cold
};

/// From a sample of the cells, without making any particle.
struct Survey {
  double particles = 0;
  std::vector<Extremes> species;
};

/// Not collective. `files` has to cover the `cells`.
Survey survey(const Config& config, const FileValues& files, const Box& cells);

/// The extremes of all ranks' surveys. Collective.
std::vector<Extremes> combined(const Comm& comm, std::vector<Extremes> species);

/// Fills an empty solver. Returns the largest |rho / eps0| of any one species. Collective.
template <class T>
double load(Solver<T>& solver, const FileValues& files);

}  // namespace ridgepoint::pic

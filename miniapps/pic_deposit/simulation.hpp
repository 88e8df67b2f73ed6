// A run's state: the solver, how far it has come, and what its checks and its output remember.
#pragma once

#include "miniapps/pic_deposit/output/energy.hpp"
#include "miniapps/pic_deposit/setup/sampler.hpp"

namespace ridgepoint::pic {

/// What the state is held against. Densities are rho / eps0, in V/m^2.
struct Baseline {
  Index particles = 0;
  double density = 0;              ///< the largest of any one species
  std::vector<double> background;  ///< what div E - rho should be, on this rank's nodes
  double largest_term = 0;    ///< of Gauss's law so far, which its round-off is in proportion to
  double gauss_residual = 0;  ///< the largest so far
};

/// Defined for float and double. All members are collective.
template <class T>
struct Simulation {
  Solver<T> solver;
  Index step = 0;
  Baseline baseline;
  EnergyLog log;

  explicit Simulation(const Problem& problem) : solver(problem) {}

  /// Sets up step 0. Returns notes on what its fields assume.
  std::vector<std::string> start(const FileValues& files);

  /// Adds this step's row to the log, unless it has one.
  void log_energies();
};

}  // namespace ridgepoint::pic

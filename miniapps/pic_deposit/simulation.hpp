// A run's state: the solver, how far it has come, and what its checks and its output remember.
#pragma once

#include "miniapps/pic_deposit/output/beams.hpp"
#include "miniapps/pic_deposit/output/energy.hpp"
#include "miniapps/pic_deposit/setup/sampler.hpp"

namespace ridgepoint::pic {

/// What the state is held against. Densities are rho / eps0, in V/m^2.
struct Baseline {
  Index particles = 0;        ///< at the start
  double density = 0;         ///< the largest of any one species
  double largest_term = 0;    ///< of Gauss's law so far, which its round-off is in proportion to
  double gauss_residual = 0;  ///< the largest so far
};

/// Defined for float and double. All members are collective.
template <class T>
struct Simulation {
  Solver<T> solver;
  Baseline baseline;
  EnergyLog log;
  BeamLog beams;

  explicit Simulation(const Problem& problem) : solver(problem) {}

  [[nodiscard]] Index step() const { return solver.steps_taken(); }

  /// In the box, on all ranks.
  [[nodiscard]] Index particles() const;

  /// Sets up step 0. `density_ahead` is the largest |rho / eps0| that a window will come to.
  /// Returns notes on what the fields assume.
  std::vector<std::string> start(const FileValues& files, double density_ahead = 0);

  /// Adds this step's row to the log, unless it has one.
  void log_energies();
};

}  // namespace ridgepoint::pic

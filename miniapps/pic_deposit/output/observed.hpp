// A particle as the output shows it.
#pragma once

#include "miniapps/pic_deposit/solver/solver.hpp"

namespace ridgepoint::pic {

struct Observed {
  Point position{};  ///< m, from the origin, which stays where it is when a window moves
  Point momentum{};  ///< gamma v / c
  double weight = 0;

  /// gamma - 1
  [[nodiscard]] double kinetic() const {
    const auto square = plus_square<double>(0, momentum);
    return square / (1 + std::sqrt(1 + square));
  }
};

/// Calls `task(particle)` for each of this rank's particles of a species.
template <class T, class Task>
void for_each_observed(const Solver<T>& solver, Index species, Task task) {
  const Config& config = solver.problem().config;
  const Ring ring = solver.ring();
  const Point spacing = config.spacing();
  const double unit_charge = config.unit_charge(config.species[species]);
  solver.for_each_particle([&](const Tile<T>& tile, Index n) {
    if (tile.species[n] != species) return;
    const Particle<T>& particle = tile.particles[n];
    const Index3 home = ring.place(tile.as_migrant(solver.problem().partition, n).home());
    Observed observed{.weight = particle.charge / unit_charge};
    for (int a = 0; a < 3; ++a) {
      const double cells = static_cast<double>(home[a] + (a == 0 ? ring.shift : 0)) +
                           (particle.offset[a] - home_shift(config.order));
      double& position = observed.position[a];
      position = (cells < 0 && !config.open[a] ? cells + config.cells[a] : cells) * spacing[a];
      if (position >= config.size[a] && !config.open[a]) position = 0;
      observed.momentum[a] = particle.momentum[a];
    }
    task(observed);
  });
}

}  // namespace ridgepoint::pic

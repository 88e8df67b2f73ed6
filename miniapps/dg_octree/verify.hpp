// Measures of the state, and the checks that rest on them. All are collective.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/dg_octree/solver/solver.hpp"

namespace ridgepoint::dg {

struct Integrals {
  double energy;     ///< in the domain
  double in_layers;  ///< the energy of the fields there
  double mass;       ///< of q, p / K, or rho vx
};
Integrals integrals(const Solver& solver);

/// Against the exact solution.
struct Errors {
  double largest;  ///< over all nodes and unknowns
  double l2;       ///< in the energy's norm
  double scale;    ///< the exact solution's largest value
};
Errors errors(const Solver& solver, double time);

std::uint64_t checksum(const Solver& solver);

/// Of the roots of the elements' energies.
double fingerprint(const Solver& solver);

/// Of the inverse masses, which hold the material and the geometry.
std::uint64_t medium_checksum(const Solver& solver);

/// In the energy's norm, as a fraction of a state with that `energy`. It is infinite if the meshes
/// differ.
double difference(const Solver& solver, const Solver& reference, double energy);

class Simulation;

/// Runs the variant `reference` for as many steps, and compares the states.
Check against_reference(const Simulation& simulation);

Check check_errors(const Config& config, const Errors& found, Index steps);

/// The scheme cannot gain energy, but from sources, from exact boundaries and a little from a
/// change of mesh.
struct EnergyBudget {
  double initial = 0;
  double last = 0;
  double allowed = 0;  ///< with the layers', at the last look
  double most = 0;     ///< at any look since this program started
  double largest_rise =
      0;  ///< from one look to the next, beyond the supply, in parts of the energy
  double supplied =
      0;  ///< by this rank's sources since the last look, to the root of twice the energy

  void check_health(const Solver& solver);
  void rebase(const Solver& solver);
  [[nodiscard]] std::vector<Check> checks(const Solver& solver) const;
};

}  // namespace ridgepoint::dg

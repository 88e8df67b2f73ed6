// The edge of the plasma, traced along rays from the magnetic axis. The flux alone would not do:
// it has the plasma's values again beyond an X-point and near the coils.
#pragma once

#include <vector>

#include "miniapps/xgc_push/equilibrium/equilibrium.hpp"

namespace ridgepoint::xgc {

class Separatrix {
 public:
  /// The equilibrium has to outlive this.
  explicit Separatrix(const Equilibrium& equilibrium);

  [[nodiscard]] bool encloses(Place at) const;

  /// The point at a `level` along a ray. Up to 1 that is the root of the normalised flux; beyond,
  /// it is the distance as a multiple of the separatrix's.
  [[nodiscard]] Place point(double level, double angle) const;

  /// The toroidal current inside the surface at a level up to 1, by Ampere's law.
  [[nodiscard]] double current(double level = 1) const;

  /// The magnitude of q on such a surface.
  [[nodiscard]] double safety_factor(double level) const;

  [[nodiscard]] const Equilibrium& equilibrium() const { return equilibrium_; }

  Place low, high;  ///< a box round it

 private:
  [[nodiscard]] Place along(double angle, double distance) const;
  [[nodiscard]] double crossing(double angle, double flux, double inside, double outside) const;
  [[nodiscard]] double trace(double angle) const;

  /// Sums `term(psi, R, dR, dZ)` anticlockwise round the surface at a level.
  template <class Term>
  [[nodiscard]] double integrate(double level, Term term) const;

  const Equilibrium& equilibrium_;
  std::vector<double> radii_;  ///< at even angles from 0 to 2 pi, both included
};

}  // namespace ridgepoint::xgc

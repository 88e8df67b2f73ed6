// Makes the particles of a species. Each depends only on the deck, its cell and its number there.
#pragma once

#include <cmath>

#include "miniapps/pic_deposit/setup/sampler.hpp"

namespace ridgepoint::pic {

/// A particle, before it has a number type and a home cell.
struct Newborn {
  Index3 cell{};
  Point fraction{};  ///< of the cell, from its first node
  Point momentum{};
  double weight = 0;
};

/// In units of c. A moving window takes a faster species for a beam, and a slower one for plasma.
inline constexpr double slowest_beam = 0.5;

/// Whether a particle with this mean momentum belongs to a beam that follows a window.
inline bool follows_window(const Point& momentum) {
  return momentum[0] >
         slowest_beam * std::hypot(1, std::hypot(momentum[0], momentum[1], momentum[2]));
}

Newborn from_list(const Config& config, const ListedParticle& listed);

/// For a species that has a density. Each thread needs its own.
class Population {
 public:
  Population(const Config& config, Index number, const FileValues& files);

  /// Particle n of a cell. Its weight is zero if there is none. It is still at rest.
  [[nodiscard]] Newborn placed(const Index3& cell, Index n) const;

  /// Gives it the mean momentum at its place, and returns the thermal spreads there.
  Point set_drifting(Newborn& born) const;

  /// Gives it the mean momentum and a thermal one.
  void set_in_motion(Newborn& born, Index n) const;

  [[nodiscard]] double density(const Newborn& born) const { return born.weight / volume_; }

 private:
  [[nodiscard]] Point position(const Newborn& born) const;

  const Config& config_;
  Index number_;
  const Species& species_;
  Point spacing_;
  double volume_;  ///< for each particle
  Sampler density_;
  Vector<Sampler> mean_;
  Vector<Sampler> thermal_;
};

}  // namespace ridgepoint::pic

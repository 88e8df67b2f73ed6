// The perfectly matched layer, in convolutional form with a frequency shift (Komatitsch and
// Martin, Geophysics 72, 2007). In a layer, each derivative D across it becomes D + psi, where
// the memory variable follows  psi <- decay psi + gain D.
//
// In a soft bed on hard rock, or in a plate, some guided waves carry their energy against their
// phase, and a perfectly matched layer makes those grow. The layers that such a guide runs into
// also get a *sponge*, which damps all fields alike. It is not matched, and so reflects a little.
#pragma once

#include "miniapps/iwave_asg/setup/problem.hpp"

namespace ridgepoint::iwave {

struct Recursion {
  double decay = 0;
  double gain = 0;
};

/// The two layers across one axis. The problem must outlive it.
class LayerProfile {
 public:
  LayerProfile(const Problem& problem, int axis);

  /// At a (whole or half) index of the padded grid. Both are 0 outside the layers.
  [[nodiscard]] Recursion recursion(double index) const;

  /// The share of a field that the sponge leaves in each step.
  [[nodiscard]] double kept(Index index) const;

 private:
  /// From 0 at the model to 1 at the far side.
  [[nodiscard]] double depth(double index) const;

  const Problem& problem_;
  int axis_;
  double crossing_time_;  ///< s
  bool has_sponge_;
};

/// Whether the layers across an axis have a sponge, or those across any.
bool has_sponge(const Problem& problem, int axis);
bool has_sponge(const Problem& problem);

/// The share of a wave's amplitude that thin layers send back, as measured along a strip of 50
/// cells, which is the worst case. It is 0 for layers that reflect under 0.1 %, and for none at
/// all.
double pml_reflection(Index pml_points);

}  // namespace ridgepoint::iwave

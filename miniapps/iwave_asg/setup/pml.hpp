// The perfectly matched layer, in convolutional form with a frequency shift (Komatitsch and
// Martin, Geophysics 72, 2007). In a layer, each derivative D across it becomes D + psi, where
// the memory variable follows  psi <- decay psi + gain D.
#pragma once

#include "miniapps/iwave_asg/config/config.hpp"

namespace ridgepoint::iwave {

struct Recursion {
  double decay = 0;
  double gain = 0;
};

/// At a (whole or half) index of the padded grid. Both are 0 outside the layers.
Recursion pml_recursion(const Config& config, int axis, double index, double highest_velocity,
                        double dt);

/// The share of a wave's amplitude that thin layers send back, as measured along a strip of 50
/// cells, which is the worst case. It is 0 for layers that reflect under 0.1 %, and for none at
/// all.
double pml_reflection(Index pml_points);

}  // namespace ridgepoint::iwave

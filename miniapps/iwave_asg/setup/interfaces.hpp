// What the surfaces and the sharp contrasts of an elastic model mean for a run.
#pragma once

#include <functional>
#include <optional>

#include "miniapps/iwave_asg/setup/stability.hpp"

namespace ridgepoint::iwave {

/// Of Scholte's wave under a fluid, and otherwise of Rayleigh's. In m/s, to about 0.01 %.
double surface_wave_speed(const Medium& solid, const std::optional<Medium>& fluid);

/// Adds the free surface, the sea floors and the waveguides at the model indices `own` to the
/// bounds. `stiffening(n)` is the most that attenuation adds to the moduli of the block's node n.
void include_interfaces(const ModelBlock& block, const Box& own,
                        const std::function<double(Index)>& stiffening, ModelBounds& bounds);

}  // namespace ridgepoint::iwave

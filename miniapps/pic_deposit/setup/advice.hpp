// Warnings about a run that is allowed, but whose grid or step is too coarse for its plasma.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/pic_deposit/setup/loading.hpp"

namespace ridgepoint::pic {

void advise(Job& job, const Config& config, std::span<const Extremes> species);

/// The true plasma keeps its total energy. Both are in J.
void advise_on_heating(Job& job, double first_energy, double last_energy);

/// If round-off is so large beside the charge that the check of Gauss's law says little.
void advise_on_gauss(Job& job, const Config& config, std::span<const Check> checks);

}  // namespace ridgepoint::pic

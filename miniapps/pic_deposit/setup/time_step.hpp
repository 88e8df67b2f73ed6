// The time step, which has to suit both the grid and the plasma.
#pragma once

#include <span>

#include "miniapps/pic_deposit/setup/survey.hpp"

namespace ridgepoint::pic {

/// Sets the step and the number of steps. Refuses a step that is unstable, or too long to follow
/// the plasma. `stored_step` is that of the checkpoint to be continued, as its identity words it;
/// empty for a new run.
void settle_time(Config& config, std::span<const Extremes> species,
                 const std::string& stored_step = {});

/// rad/s: of all species together, where each is densest.
double plasma_frequency(const Config& config, std::span<const Extremes> species);

inline constexpr const char* step_in_identity = "time step";

}  // namespace ridgepoint::pic

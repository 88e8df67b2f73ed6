// Input that can be run, but may not give what was meant.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/pic_deposit/setup/survey.hpp"

namespace ridgepoint::pic {

/// Warns of a step or cells that are on the long side. Refuses particles that are too slow for
/// single precision to move them.
void advise(Job& job, const Config& config, std::span<const Extremes> species);

/// Refuses particles whose moves single precision would round away. `electric` is the largest field
/// at the start, in V/m.
void require_visible_moves(const Job& job, const Config& config, std::span<const Extremes> species,
                           double electric);

void advise_on_gauss(Job& job, const Config& config, std::span<const Check> checks);

}  // namespace ridgepoint::pic

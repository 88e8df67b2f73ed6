// Whether the grid can carry a run's lasers and plasma waves.
#pragma once

#include "common/app/job.hpp"
#include "miniapps/pic_deposit/setup/survey.hpp"

namespace ridgepoint::pic {

/// For a run with a laser or a window. Refuses a grid that is too coarse, and warns of one that is
/// on the coarse side, each time with the cells that would do. Not collective.
void check_resolution(Job& job, const Config& config, std::span<const Extremes> species);

/// Likewise for pulses that the start, the window or the box's sides would cut off, and for
/// particle shapes that do not suit them.
void check_pulses(Job& job, const Config& config);

/// Refuses a beam that starts ahead of a moving window, which would never come to it.
void check_beams(const Config& config, std::span<const Extremes> first_box,
                 std::span<const Extremes> ahead);

}  // namespace ridgepoint::pic

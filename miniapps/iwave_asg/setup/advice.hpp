// Input that can be run, but is probably not what was meant.
#pragma once

#include <string>
#include <vector>

#include "miniapps/iwave_asg/config/survey.hpp"
#include "miniapps/iwave_asg/setup/time_axis.hpp"

namespace ridgepoint::iwave {

std::vector<std::string> find_warnings(const Config& config, const ModelBounds& bounds,
                                       const TimeAxis& time);

/// Those after a survey's first, which find_warnings() sees.
std::vector<std::string> warnings_of_later_shots(const Config& config, const Survey& survey);

}  // namespace ridgepoint::iwave

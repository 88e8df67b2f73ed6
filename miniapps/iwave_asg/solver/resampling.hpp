// From the time steps to the samples of a trace, by cubic Lagrange interpolation. It works as a
// stream: each time level is added to the samples that use it, and then forgotten.
#pragma once

#include <vector>

#include "miniapps/iwave_asg/setup/time_axis.hpp"

namespace ridgepoint::iwave {

struct SampleShare {
  Index sample;
  double weight;
};

/// The samples that use the field as it is after `level` steps. A sample that falls on a level
/// uses that level alone, so levels between samples are often not needed at all.
std::vector<SampleShare> shares_of_level(const TimeAxis& time, Half field, Index level);

}  // namespace ridgepoint::iwave

// A problem in words, for the summary and the dry run.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/iwave_asg/setup/partition.hpp"
#include "miniapps/iwave_asg/setup/problem.hpp"

namespace ridgepoint::iwave {

Description describe(const Problem& problem);

/// `wavefields` as in Footprint::total().
std::string describe(const Footprint& memory, int wavefields, Index points);

}  // namespace ridgepoint::iwave

// iwave_model's work. Models stream through a slab at a time, and ranks share the slabs.
#pragma once

#include <string>

#include "common/parallel/comm.hpp"
#include "miniapps/iwave_asg/model_tool/command.hpp"

namespace ridgepoint::iwave {

inline constexpr int model_format = 1;

/// Returns the report to print. Collective.
std::string convert(const Comm& comm, const ModelCommand& command);

}  // namespace ridgepoint::iwave

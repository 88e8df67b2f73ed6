// traces.h5
#pragma once

#include "miniapps/dg_octree/simulation.hpp"

namespace ridgepoint::dg {

/// The receivers must have been flushed. Collective.
void write_traces(const std::filesystem::path& folder, const Simulation& simulation);

}  // namespace ridgepoint::dg

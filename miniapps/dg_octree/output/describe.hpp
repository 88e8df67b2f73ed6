// A simulation in figures and in words. All is collective.
#pragma once

#include "miniapps/dg_octree/simulation.hpp"

namespace ridgepoint::dg {

std::string describe_problem(const Problem& problem);
std::string describe_time(const TimeAxis& axis);

void add_mesh(const Simulation& simulation, Outcome& outcome);

/// With the checks against the exact solution, if there is one.
void add_state(const Simulation& simulation, Outcome& outcome);

}  // namespace ridgepoint::dg

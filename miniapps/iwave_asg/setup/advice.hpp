// Input that could be run, but would not give what was meant. What would make the results wrong or
// empty is refused; the rest gets a warning or a note.
#pragma once

#include "common/app/job.hpp"
#include "miniapps/iwave_asg/config/survey.hpp"
#include "miniapps/iwave_asg/setup/problem.hpp"

namespace ridgepoint::iwave {

/// Refuses sources and receivers that cannot work where they are, in any shot.
void check_geometry(const Config& config, const Survey& survey);

/// The part of that which holds only if the free surface is that of a fluid. For an elastic run,
/// the model has to tell that first.
void check_fluid_surface(const Config& config, const Survey& survey);

/// Refuses a step that may be unstable, and wavelets that lie far outside the run's time.
void check_time_axis(const Config& config, const TimeAxis& time);

/// Gives the warnings and the notes. Not collective.
void advise(Job& job, const Problem& problem);

}  // namespace ridgepoint::iwave

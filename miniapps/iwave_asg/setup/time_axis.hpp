// The time step, the number of steps, and the samples of the traces.
#pragma once

#include "miniapps/iwave_asg/config/config.hpp"
#include "miniapps/iwave_asg/setup/stability.hpp"

namespace ridgepoint::iwave {

/// After n steps, pressure is known at n dt and velocity at (n - 1/2) dt.
struct TimeAxis {
  double dt = 0;
  Index steps = 0;
  double sample_interval = 0;
  Index samples = 0;  ///< the first is at t = 0
  StepLimits limits{};

  [[nodiscard]] double time(Index step) const { return static_cast<double>(step) * dt; }
};

/// Refuses an unstable step.
TimeAxis make_time_axis(const Config& config, const ModelBounds& bounds);

/// Adds the steps and the samples to an axis that has its `dt`. Refuses too many of either.
TimeAxis with_counts(TimeAxis axis, const Config& config);

}  // namespace ridgepoint::iwave

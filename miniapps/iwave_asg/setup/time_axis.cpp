#include "miniapps/iwave_asg/setup/time_axis.hpp"

#include <cmath>

#include "common/base/text.hpp"

namespace ridgepoint::iwave {
namespace {

/// So that 0.5 / 0.0005 is 1000 steps and not 1001.
constexpr double slack = 1e-6;

}  // namespace

TimeAxis make_time_axis(const Config& config, const ModelBounds& bounds) {
  const TimeConfig& time = config.time;
  TimeAxis axis{.limits = step_limits(bounds, config.grid, config.radius)};
  axis.dt = time.dt.value_or(round_down_digits(time.cfl * axis.limits.safe, 3));
  if (!(axis.dt > 0 && std::isfinite(axis.dt))) {
    throw time.dt_where.error(
        "no stable time step can be computed from this model and grid spacing; check their units");
  }
  if (axis.dt > axis.limits.courant) {
    throw time.dt_where.error(
        "{:g} s is unstable: the limit is {:g} s at order {} with velocities up to {:g} m/s; "
        "lower it, or leave it out for a stable default",
        axis.dt, round_down_digits(axis.limits.courant, 4), 2 * config.radius, bounds.fastest);
  }
  return with_counts(axis, config);
}

TimeAxis with_counts(TimeAxis axis, const Config& config) {
  const TimeConfig& time = config.time;
  const double end = time.steps ? axis.time(*time.steps) : time.end.value_or(0);
  const double steps = std::max(std::ceil(end / axis.dt - slack), 1.0);
  axis.steps = time.steps.value_or(checked_steps(steps, axis.dt, time.end_where));

  axis.sample_interval = config.receivers.sample_interval.value_or(axis.dt);
  const double samples = std::floor(end / axis.sample_interval + slack) + 1;
  if (samples > most_steps + 1) {
    throw config.receivers.where.error(
        "sample_interval gives {:.3g} samples per trace, but the maximum is {}; use a longer "
        "interval",
        samples, most_steps);
  }
  axis.samples = static_cast<Index>(samples);
  return axis;
}

}  // namespace ridgepoint::iwave

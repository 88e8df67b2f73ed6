#include "miniapps/pic_deposit/setup/time_step.hpp"

#include <cmath>

#include "common/base/text.hpp"

namespace ridgepoint::pic {
namespace {

/// omega dt with time.cfl = 1. Leapfrog then makes a frequency 0.26 % too high.
constexpr double default_phase = 0.25;

/// So that a limit, as it is printed, is allowed.
constexpr double printing_margin = 1 - 1e-4;

/// In seconds.
struct GridLimits {
  double courant;   ///< of the finite differences in a vacuum
  double one_cell;  ///< no particle may cross more than one cell in a step, even by rounding
  double across;    ///< the part of `courant` that y and z set

  [[nodiscard]] double yee() const { return std::min(courant, one_cell); }
};

/// Nothing varies along an axis of one cell, so it sets no limit, unless all three are like that.
GridLimits grid_limits(const Config& config, bool count_all_axes) {
  Point h = config.spacing();
  for (int axis = 0; axis < 3; ++axis) {
    if (config.cells[axis] == 1 && !count_all_axes && box_of(config.cells).size() > 1)
      h[axis] = INFINITY;
  }
  const double across = 1 / (light_speed * std::hypot(1 / h[1], 1 / h[2]));
  return {config.ndfx ? std::min(h[0] / light_speed, across)
                      : 1 / (light_speed * std::hypot(1 / h[0], 1 / h[1], 1 / h[2])),
          largest_move * std::ranges::min(h) / light_speed, across};
}

std::string as_identity(double dt) { return fmt::format("{} s", dt); }

double default_step(const Config& config, const GridLimits& limits, double frequency) {
  const double cfl = config.time.cfl.value_or(default_cfl);
  const double for_the_grid = config.ndfx && !config.time.cfl
                                  ? std::min(limits.yee(), cfl * limits.across)
                                  : cfl * limits.yee();
  const double for_the_plasma = cfl * default_phase / frequency;
  const double dt =
      for_the_plasma < for_the_grid ? round_down_digits(for_the_plasma, 3) : for_the_grid;
  // A plasma lowers Yee's limit a little, which must not turn a time.cfl of 1 into an error.
  return cfl <= 1 ? std::min(dt, config.stable_dt) : dt;
}

void refuse_long_step(const Config& config, const GridLimits& limits, double plasma,
                      double gyration) {
  const TimeConfig& time = config.time;
  const double frequency = std::max(plasma, gyration);
  if (config.dt > (config.spectral ? limits.one_cell : limits.yee())) {
    throw time.step_where.error(
        "a step of {:.5g} s {}; set time.dt to at most {:.5g}, or time.cfl to at most {:.5g} "
        "without time.dt",
        config.dt,
        config.spectral ? "lets a particle cross more than one cell"
                        : "is past the stability limit",
        printing_margin * config.stable_dt,
        config.spectral ? printing_margin * config.stable_dt / limits.yee() : 1);
  }
  if (frequency * config.dt > time.largest_phase) {
    throw time.step_where.error(
        "a step of {:.5g} s does not resolve the {}: {} dt is {:.3g}{}; leave the step to the "
        "program, or set time.dt to at most {:g}. To accept a longer one, raise time.largest_phase",
        config.dt, plasma >= gyration ? "plasma period" : "gyration in the magnetic field",
        plasma >= gyration ? "omega_p" : "omega_c", frequency * config.dt,
        plasma * config.dt >= 2 ? ", which is unstable" : "",
        round_down_digits(default_phase / frequency, 2));
  }
}

Index count_steps(const TimeConfig& time, double dt) {
  if (time.steps) return *time.steps;
  return checked_steps(std::ceil(time.end / dt * (1 - 1e-12)), dt, time.end_where);
}

}  // namespace

double plasma_frequency(const Config& config, std::span<const Extremes> species) {
  double square = 0;
  for (std::size_t s = 0; s < species.size(); ++s) {
    const Species& kind = config.species[s];
    if (!kind.immobile)
      square += species[s].density * kind.charge * kind.charge / (permittivity * kind.mass);
  }
  return std::sqrt(square);
}

// In a plasma, the shortest waves on Yee's grid have omega^2 = (2 / courant)^2 + omega_p^2, and
// leapfrog is stable up to omega dt = 2. A filter along x keeps the shortest waves of ndfx along x
// from feeling the plasma.
void settle_time(Config& config, std::span<const Extremes> species,
                 const std::string& stored_step) {
  const GridLimits limits = grid_limits(config, false);
  const double plasma = plasma_frequency(config, species);
  double gyration = 0;
  for (const Extremes& extremes : species) gyration = std::max(gyration, extremes.gyration);
  const double light_limit = config.ndfx && config.filter[0] > 0 ? limits.across : limits.courant;
  config.stable_dt = config.spectral
                         ? limits.one_cell
                         : std::min(limits.one_cell, 1 / std::hypot(1 / light_limit, plasma / 2));
  config.dt = config.time.dt.value_or(default_step(config, limits, std::max(plasma, gyration)));

  // Checkpoints of format 1 have a default step that counts all axes, and ignores the plasma.
  const double grid_alone = config.time.cfl.value_or(default_cfl) * grid_limits(config, true).yee();
  if (!config.time.dt && stored_step == as_identity(grid_alone)) config.dt = grid_alone;
  if (stored_step != as_identity(config.dt)) refuse_long_step(config, limits, plasma, gyration);
  config.plasma_phase = plasma * config.dt;
  config.steps = count_steps(config.time, config.dt);
  config.identity.emplace_back(step_in_identity, as_identity(config.dt));
}

}  // namespace ridgepoint::pic

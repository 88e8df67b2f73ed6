#include "miniapps/xgc_push/setup/time_step.hpp"

#include <numbers>

#include "common/base/largest.hpp"
#include "common/base/text.hpp"
#include "miniapps/xgc_push/kernels/invariants.hpp"
#include "miniapps/xgc_push/setup/loading.hpp"
#include "miniapps/xgc_push/solver/solver.hpp"

namespace ridgepoint::xgc {
namespace {

// In a sub-cycle, the fastest electron goes at most so far round the torus.
constexpr double most_radians = 0.1;
constexpr double most_planes = 0.5;

// The trial follows so many electrons for so many sub-cycles of the first guess.
constexpr Index trial_particles = 48;
constexpr Index trial_subcycles = 500;
constexpr double trial_error = 1e-4;
constexpr int most_halvings = 5;

/// m/s, of an electron that has fallen through the whole potential.
double highest_speed(const Config& config) {
  return std::sqrt(-2 * charge_over_mass *
                   (config.particles.energy + 2 * std::abs(config.potential.amplitude)));
}

/// The larger of energy_error and momentum_error, as far as they should be zero.
double error_of_trial(const Config& config, const Tokamak& tokamak, const Push& push) {
  ParticlesConfig few = config.particles;
  few.count = few.list.empty() ? trial_particles : std::min(few.count, trial_particles);
  const Equilibrium& map = tokamak.equilibrium;
  const double per_flux =
      config.potential.is_axisymmetric() ? 1 / (map.psi_edge - map.psi_axis) : 0;
  double most = 0;
  for (Index id = 0; id < few.count; ++id) {
    Particle particle = make_particle(tokamak, push.fields, few, id);
    find_variant("reference").push(push, {&particle, 1});
    if (particle.is_lost()) continue;
    most = max_abs(most, (energy_of(push.fields, particle) - particle.energy) / few.energy);
    most = max_abs(most, (momentum_of(push.fields, particle) - particle.momentum) * per_flux);
  }
  return most;
}

/// The first guess follows from the speed and the planes. But E jumps at every edge of the mesh,
/// the more so the coarser it is, and a coarse flux map ripples. So the step is halved for as long
/// as that makes a trial clearly better. What is left then is the error of the planes.
double default_step(const Comm& comm, const Config& config, const Tokamak& tokamak) {
  const Region region("time_step");
  const double radians =
      config.potential.amplitude == 0
          ? most_radians
          : std::min(most_radians, most_planes * 2 * std::numbers::pi / config.planes);
  const double first_guess =
      round_down_digits(radians * tokamak.separatrix.low.r / highest_speed(config), 2);
  const NodeArray potential = make_potential(comm, config, tokamak);
  const Fields fields = fields_of(config, tokamak, potential);
  const auto error_after = [&](int halvings) {
    return error_of_trial(
        config, tokamak, {fields, std::ldexp(first_guess, -halvings), trial_subcycles << halvings});
  };
  int halvings = 0;
  for (double error = error_after(0); error > trial_error && halvings < most_halvings; ++halvings) {
    const double next = error_after(halvings + 1);
    if (next > 0.8 * error) break;
    error = next;
  }
  return comm.min(std::ldexp(first_guess, -halvings));
}

/// From "50 x 5e-09 s".
std::optional<double> stored_step(const Job& job) {
  const auto checkpoint = checkpoint_to_restore(job);
  if (!checkpoint) return std::nullopt;
  const auto words = split(stored_identity(job.comm(), *checkpoint, "time step"), ' ');
  return words.size() == 4 ? parse_number(words[2]) : std::nullopt;
}

double steps_to_reach(const Job& job, double end, double step) {
  const double steps = std::ceil(end / step * (1 - 1e-9));
  job.comm().together([&] { checked_steps(steps, step, job.deck()["time"]["end"].location()); });
  return steps;
}

}  // namespace

void refuse_long_runs(const Job& job, const Config& config) {
  constexpr double largest_tokamak = 100;  // m
  const double radius = config.solovev ? config.solovev->major_radius : largest_tokamak;
  const double longest = config.dt > 0 ? config.dt : most_radians * radius / highest_speed(config);
  if (config.end) steps_to_reach(job, *config.end, longest * static_cast<double>(config.subcycles));
}

void settle_time(const Job& job, Config& config, const Tokamak& tokamak) {
  const bool is_default = config.dt == 0;
  const std::optional<double> stored = is_default ? stored_step(job) : std::nullopt;
  if (is_default) config.dt = stored ? *stored : default_step(job.comm(), config, tokamak);
  if (config.end) {
    const double steps =
        steps_to_reach(job, *config.end, config.dt * static_cast<double>(config.subcycles));
    config.steps = static_cast<Index>(steps);
    if (is_default && !stored)
      config.dt = *config.end / (steps * static_cast<double>(config.subcycles));
  }
  config.identity.emplace_back("time step", fmt::format("{} x {} s", config.subcycles, config.dt));
}

}  // namespace ridgepoint::xgc

#include "miniapps/xgc_push/setup/advice.hpp"

#include "miniapps/xgc_push/kernels/particle.hpp"
#include "miniapps/xgc_push/setup/potential.hpp"

namespace ridgepoint::xgc {
namespace {

/// Relativity makes an electron heavier by this share, once it has fallen through the potential.
double mass_gain(const Config& config) {
  return -charge_over_mass * (config.particles.energy + std::abs(config.potential.amplitude)) /
         (light_speed * light_speed);
}

/// Half way out, a ring has about 1.7 sqrt(triangles) nodes.
double nodes_a_period(const Tokamak& tokamak, const Mode& mode) {
  return 1.7 * std::sqrt(static_cast<double>(tokamak.mesh.triangles.size())) / std::abs(mode.m);
}

void advise_on_potential(Job& job, const Config& config, const Tokamak& tokamak) {
  const Potential potential(tokamak, config.potential, config.planes);
  if (potential.span() < 0.5) {
    job.warn(
        fmt::format("the potential spans only {:.0f} % of the plasma's flux, because the mesh "
                    "covers no more of it",
                    100 * potential.span()));
  }
  for (const Mode& mode : config.potential.modes) {
    if (nodes_a_period(tokamak, mode) < 4.25)
      job.warn(
          fmt::format("the mesh barely resolves the potential's mode with m = {}; use a finer "
                      "mesh or a lower m",
                      mode.m));
  }
  if (std::abs(config.potential.amplitude) > config.particles.energy)
    job.warn(
        "potential.amplitude exceeds particles.energy_ev, so energy_error, which is relative to "
        "that energy, may be large");
  if (config.planes < 24)
    job.warn(
        "with fewer than 24 planes, field lines are followed less accurately and energy is "
        "conserved less well; raise 'planes'");
}

}  // namespace

void check_physics(const Job& job, const Config& config, const Tokamak& tokamak) {
  if (mass_gain(config) > config.tolerance && mass_gain(config) > 0.05) {
    throw job.deck()["particles"]["energy_ev"].error(
        "the push is not relativistic, so at this energy the electrons' mass would be {:.0f} % too "
        "low; keep it, together with potential.amplitude, to at most 25000, or raise "
        "diagnostics.tolerance to accept that error",
        100 * mass_gain(config));
  }
  if (config.potential.amplitude == 0) return;
  const deck::Node node = job.deck()["potential"];
  if (const double peak = Potential(tokamak, config.potential, config.planes).peak(); peak < 0.5) {
    throw node["amplitude"].error(
        "on the nodes of this mesh the potential would reach only {:.0f} % of its amplitude; use a "
        "finer mesh, or one that covers more of the plasma",
        100 * peak);
  }
  for (const Mode& mode : config.potential.modes) {
    if (nodes_a_period(tokamak, mode) >= 2) continue;
    throw node["modes"].error(
        "the mesh has fewer than two nodes for each period of the mode with m = {}, which would "
        "turn it into another mode; use a finer mesh or a lower m",
        mode.m);
  }
}

void advise(Job& job, const Config& config, const Tokamak& tokamak) {
  if (mass_gain(config) > 0.02)
    job.warn(fmt::format("the push is not relativistic, so the electrons' mass is {:.0f} % too low",
                         100 * mass_gain(config)));
  const double speed = std::sqrt(-2 * charge_over_mass * config.particles.energy);
  const double angle = speed * config.dt / tokamak.equilibrium.axis.r;
  const double planes = angle * config.planes / (2 * std::numbers::pi);
  if (config.potential.amplitude == 0) {
    if (angle > 0.3)
      job.warn(
          fmt::format("an electron travels up to {:.2g} rad around the torus in one sub-cycle, "
                      "which is too far for accurate orbits; lower time.dt, or leave it out",
                      angle));
    return;
  }
  if (planes > 1)
    job.warn(
        fmt::format("an electron crosses up to {:.2g} planes in one sub-cycle, but should cross "
                    "less than one; lower time.dt, or leave it out",
                    planes));
  advise_on_potential(job, config, tokamak);
}

}  // namespace ridgepoint::xgc

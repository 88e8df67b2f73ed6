#include "miniapps/xgc_push/verify.hpp"

#include <numeric>

#include "common/base/hash.hpp"
#include "common/base/largest.hpp"
#include "common/parallel/threads.hpp"
#include "miniapps/xgc_push/solver/invariants.hpp"

namespace ridgepoint::xgc {
namespace {

constexpr Index checked_per_task = 100;

/// `error(particles)` is for a few particles, and runs on any thread.
template <class Error>
double largest(const Solver& solver, Error error) {
  const std::span all(solver.particles);
  std::vector<double> most(thread_count());
  parallel_queue(
      "check", divide_up(std::ssize(all), checked_per_task), [&](Index task, int worker) {
        const auto rest = all.subspan(task * checked_per_task);
        most[worker] =
            at_least(most[worker], error(rest.first(std::min(checked_per_task, std::ssize(rest)))));
      });
  return solver.comm.max(std::ranges::max(most));
}

double largest_change(const Solver& solver, double (*now)(const Fields&, const Particle&),
                      double Particle::* start) {
  return largest(solver, [&](std::span<const Particle> particles) {
    double most = 0;
    for (const Particle& particle : particles)
      most = at_least(most, now(solver.fields, particle) - particle.*start);
    return most;
  });
}

/// In R and Z over R, in radians, and in v_parallel over the speed at the start.
double distance(const Solver& solver, const Particle& a, const Particle& b) {
  if (a.id != b.id || a.mu != b.mu) return INFINITY;
  const double speed = std::sqrt(-2 * charge_over_mass * solver.config.particles.energy);
  return std::abs(a.state.r / b.state.r - 1) +
         std::abs(a.state.z - b.state.z) / std::abs(b.state.r) +
         std::abs(a.state.turn - b.state.turn) * solver.fields.spacing +
         std::abs(a.state.v - b.state.v) / speed;
}

/// Between a push with the solver's variant and one with `reference`.
double difference(const Solver& solver, const Push& push, std::vector<Particle> found) {
  std::vector<Particle> expected = found;
  solver.variant.push(push, found);
  find_variant("reference").push(push, expected);
  double most = 0;
  for (std::size_t n = 0; n < found.size(); ++n)
    most = at_least(most, distance(solver, found[n], expected[n]));
  return most;
}

/// It leaves room for a variant that orders its arithmetic differently. Ours do not.
double limit_of(const Push& push) { return 1e-10 * static_cast<double>(push.subcycles); }

}  // namespace

Drift drift_of(const Solver& solver) {
  const Region region("check");
  const Equilibrium& map = solver.tokamak.equilibrium;
  return {largest_change(solver, energy_of, &Particle::energy) / solver.config.particles.energy,
          largest_change(solver, momentum_of, &Particle::momentum) /
              std::abs(map.psi_edge - map.psi_axis)};
}

std::vector<Check> check_state(const Solver& solver, const Drift& drift) {
  const Region region("check");
  const Comm& comm = solver.comm;
  const Config& config = solver.config;
  const Index confined = comm.sum(std::ssize(solver.particles));
  const std::span<const Index> charge = solver.charge.values();
  const Index deposited = solver.domains.round.sum(std::reduce(charge.begin(), charge.end()));
  const auto miss = [](Index difference) { return static_cast<double>(std::abs(difference)); };
  std::vector<Check> checks{
      {"finite", miss(comm.sum(solver.not_finite)), 0},
      {"particle_count", miss(config.particles.count - confined - comm.sum(solver.lost)), 0},
      {"charge", miss(deposited - confined * charge_unit) / charge_unit, 0},
      {"energy", drift.energy, config.tolerance}};
  if (config.particles.list.empty())
    checks.push_back({"some_confined", confined > 0 ? 0.0 : 1.0, 0});
  if (config.potential.is_axisymmetric())
    checks.push_back({"momentum", drift.momentum, config.tolerance});
  return checks;
}

Check against_reference(const Solver& solver) {
  const Region region("verify");
  const double error = largest(solver, [&](std::span<const Particle> particles) {
    return difference(solver, solver.push(), {particles.begin(), particles.end()});
  });
  return {"matches_reference", error, limit_of(solver.push())};
}

Check check_sample(const Solver& solver) {
  constexpr Index most_particles_sampled = 203;  // several blocks, and a part of one
  constexpr Index subcycles = 20;
  const Index own = std::ssize(solver.particles);
  std::vector<Particle> sample(std::min(own, most_particles_sampled));
  // The deck's own particles may hardly move in its own step, which would hide an error.
  const double speed = std::sqrt(-2 * charge_over_mass * solver.config.particles.energy);
  for (Index n = 0; n < std::ssize(sample); ++n) {
    sample[n] = solver.particles[part_begin(own, std::ssize(sample), n)];
    if (n % 2 == 0) sample[n].state.v = speed / 2;
  }
  const double least_angle = std::min(0.01, solver.fields.spacing / 4);
  const Push push{
      solver.fields,
      std::max(solver.config.dt, least_angle * solver.tokamak.equilibrium.axis.r / speed),
      subcycles};
  const double error = sample.empty() ? 0 : difference(solver, push, std::move(sample));
  return {.value = solver.comm.max(error), .limit = limit_of(push)};
}

double mean_flux(const Solver& solver) {
  auto sum = static_cast<double>(solver.lost);
  for (const Particle& particle : solver.particles)
    sum += solver.tokamak.equilibrium.normalised_flux({particle.state.r, particle.state.z});
  return solver.comm.sum(sum) / static_cast<double>(solver.config.particles.count);
}

std::uint64_t checksum(const Solver& solver) {
  std::uint64_t sum = 0;
  for (const Particle& particle : solver.particles) {
    const auto [r, turn, z, v] = particle.state;
    auto hash = static_cast<std::uint64_t>(particle.id);
    for (const double value : {r, turn, z, v}) hash = checksum_term(hash, value);
    sum += hash;
  }
  if (solver.domains.within.is_root()) {
    std::uint64_t place = solver.domains.first_plane * solver.tokamak.mesh.nodes.size();
    for (const Index value : solver.charge.values()) sum += hash_pair(value, place++);
  }
  return solver.comm.sum(sum);
}

}  // namespace ridgepoint::xgc

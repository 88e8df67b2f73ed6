#include "miniapps/xgc_push/verify.hpp"

#include "common/base/hash.hpp"
#include "common/base/largest.hpp"
#include "miniapps/xgc_push/kernels/invariants.hpp"

namespace ridgepoint::xgc {
namespace {

/// In R and Z over R, in radians, and in v_parallel over the speed at the start.
double distance(const Solver& solver, const Particle& a, const Particle& b) {
  if (a.id != b.id || a.mu != b.mu) return INFINITY;
  const double speed = std::sqrt(-2 * charge_over_mass * solver.config.particles.energy);
  return std::abs(a.state.r / b.state.r - 1) +
         std::abs(a.state.z - b.state.z) / std::abs(b.state.r) +
         std::abs(a.state.turn - b.state.turn) * solver.fields.spacing +
         std::abs(a.state.v - b.state.v) / speed;
}

/// No double could hold it, so it is summed in its upper and lower bits.
Index total_of(const DeviceView<Index>& charge) {
  const auto [units, rest] = sums_over<2>(
      "charge", std::ssize(charge), KOKKOS_LAMBDA(Index n, Partials<2> & sums) {
        const Index whole = charge(n) / charge_unit;
        sums[0] += static_cast<double>(whole);
        sums[1] += static_cast<double>(charge(n) - whole * charge_unit);
      });
  return static_cast<Index>(units) * charge_unit + static_cast<Index>(rest);
}

}  // namespace

double push_difference(const Solver& solver, std::span<const Particle> particles, double dt,
                       Index subcycles) {
  const DeviceView<Particle> pushed = copy_to_device("sample", particles);
  solver.push(pushed, dt, subcycles);
  const HostView<Particle> found = copy_to_host(pushed);
  std::vector expected(particles.begin(), particles.end());
  push_on_host(find_variant("reference"), {solver.fields, dt, subcycles}, expected);
  double most = 0;
  for (std::size_t n = 0; n < expected.size(); ++n)
    most = max_abs(most, distance(solver, found[n], expected[n]));
  return most;
}

double push_tolerance(Index subcycles) { return 1e-10 * static_cast<double>(subcycles); }

Drift drift_of(const Solver& solver) {
  const Region region("check");
  const DeviceFields fields = solver.device_fields;
  const DeviceView<Particle> particles = solver.particles.all();
  const Partials<2> most = largest_over<2>(
      "drift", std::ssize(particles), KOKKOS_LAMBDA(Index n, Partials<2> & change) {
        const Particle particle = particles(n);
        change[0] = max_abs(change[0], energy_of(fields, particle) - particle.energy);
        change[1] = max_abs(change[1], momentum_of(fields, particle) - particle.momentum);
      });
  const FluxGrid& map = fields.equilibrium;
  return {solver.comm.max(most[0]) / solver.config.particles.energy,
          solver.comm.max(most[1]) / std::abs(map.psi_edge - map.psi_axis)};
}

std::vector<Check> check_state(const Solver& solver, const Drift& drift) {
  const Region region("check");
  const Comm& comm = solver.comm;
  const Config& config = solver.config;
  const Index confined = comm.sum(solver.particles.count);
  const Index deposited = solver.domains.round.sum(total_of(solver.charge.values()));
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
  constexpr Index at_once = 1 << 16;
  const Config& config = solver.config;
  const HostView<Particle> all = copy_to_host(solver.particles.all());
  double error = 0;
  for (Index first = 0; first < std::ssize(all); first += at_once) {
    const auto some = span_of(all).subspan(first, std::min(at_once, std::ssize(all) - first));
    error = std::max(error, push_difference(solver, some, config.dt, config.subcycles));
  }
  return {"matches_reference", solver.comm.max(error), push_tolerance(config.subcycles)};
}

double mean_flux(const Solver& solver) {
  auto sum = static_cast<double>(solver.lost);
  const HostView<Particle> all = copy_to_host(solver.particles.all());
  for (const Particle& particle : span_of(all))
    sum += solver.tokamak.equilibrium.normalised_flux({particle.state.r, particle.state.z});
  return solver.comm.sum(sum) / static_cast<double>(solver.config.particles.count);
}

std::uint64_t checksum(const Solver& solver) {
  std::uint64_t sum = 0;
  const HostView<Particle> all = copy_to_host(solver.particles.all());
  for (const Particle& particle : span_of(all)) {
    const auto [r, turn, z, v] = particle.state;
    auto hash = static_cast<std::uint64_t>(particle.id);
    for (const double value : {r, turn, z, v}) hash = checksum_term(hash, value);
    sum += hash;
  }
  if (solver.domains.within.is_root()) {
    std::uint64_t place = solver.domains.first_plane * solver.tokamak.mesh.nodes.size();
    const HostView<Index> charge = copy_to_host(solver.charge.values());
    for (const Index value : span_of(charge)) sum += hash_pair(value, place++);
  }
  return solver.comm.sum(sum);
}

}  // namespace ridgepoint::xgc

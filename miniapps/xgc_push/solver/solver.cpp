#include "miniapps/xgc_push/solver/solver.hpp"

#include <numeric>

#include "common/parallel/threads.hpp"
#include "miniapps/xgc_push/kernels/motion.hpp"
#include "miniapps/xgc_push/setup/loading.hpp"
#include "miniapps/xgc_push/setup/potential.hpp"

namespace ridgepoint::xgc {
namespace {

constexpr Index pushed_per_task = 128;

/// Electrons soon leave their triangle, but stay near its flux surface, and so near each other's
/// data.
std::vector<int> places_by_flux(const Tokamak& tokamak) {
  std::vector<std::pair<double, int>> order;
  order.reserve(tokamak.mesh.triangles.size());
  for (int t = 0; t < std::ssize(tokamak.mesh.triangles); ++t)
    order.emplace_back(tokamak.equilibrium.normalised_flux(tokamak.mesh.centre(t)), t);
  std::ranges::sort(order);
  std::vector<int> places(order.size());
  for (int n = 0; n < std::ssize(order); ++n) places[order[n].second] = n;
  return places;
}

/// A counting sort in place: each swap puts one particle where it belongs.
void sort_by_triangle(const Search& search, const std::vector<int>& places,
                      std::span<Particle> particles) {
  std::vector<std::uint32_t> targets(particles.size());
  std::vector<std::uint32_t> starts(places.size() + 1);
  for (std::size_t n = 0; n < particles.size(); ++n) {
    targets[n] = places[std::max(search.locate({particles[n].state.r, particles[n].state.z}), 0)];
    ++starts[targets[n] + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::uint32_t& target : targets) target = starts[target]++;
  for (std::uint32_t n = 0; n < particles.size(); ++n) {
    while (targets[n] != n) {
      std::swap(particles[n], particles[targets[n]]);
      std::swap(targets[n], targets[targets[n]]);
    }
  }
}

std::span<Particle> share_of(std::span<Particle> particles, Index shares, Index share) {
  const Index first = part_begin(std::ssize(particles), shares, share);
  return particles.subspan(first, part_begin(std::ssize(particles), shares, share + 1) - first);
}

}  // namespace

NodeArray make_potential(const Comm& comm, const Config& config, const Tokamak& tokamak) {
  const Region region("setup");
  const Potential potential(tokamak, config.potential, config.planes);
  const std::size_t nodes = tokamak.mesh.nodes.size();
  return {comm, config.planes, 2 * static_cast<Index>(nodes),
          [&](Index plane, std::span<double> row) {
            potential.fill(plane, {reinterpret_cast<NodeValue*>(row.data()), nodes});
          }};
}

Fields fields_of(const Config& config, const Tokamak& tokamak, const NodeArray& potential) {
  return {tokamak.equilibrium, tokamak.mesh, tokamak.search, config.planes,
          reinterpret_cast<const NodeValue*>(potential.data())};
}

Index room_for(Index particles, int ranks) { return particles / ranks * 9 / 8 + (Index{1} << 16U); }

Solver::Solver(const Comm& all, const Config& settings, const Tokamak& machine,
               const Variant& kernel)
    : comm(all),
      config(settings),
      tokamak(machine),
      variant(kernel),
      potential(make_potential(comm, config, tokamak)),
      fields(fields_of(config, tokamak, potential)),
      domains(comm, config.domains, config.planes),
      charge(fields, domains),
      places_(places_by_flux(tokamak)) {
  particles.reserve(room_for(config.particles.count, comm.size()));
}

void Solver::load() {
  const Region region("load");
  const Index first = part_begin(config.particles.count, comm.size(), comm.rank());
  particles.resize(part_begin(config.particles.count, comm.size(), comm.rank() + 1) - first);
  parallel_tasks("load", thread_count(), [&](Index share) {
    for (Particle& particle : share_of(particles, thread_count(), share))
      particle =
          make_particle(tokamak, fields, config.particles, first + (&particle - particles.data()));
  });
  settle();
}

/// Each thread's share by itself, which is order enough.
void Solver::sort() {
  const Region region("sort");
  const Index shares = std::max<Index>(thread_count(), divide_up(std::ssize(particles), 1 << 30));
  parallel_tasks("sort", shares, [&](Index share) {
    sort_by_triangle(tokamak.search, places_, share_of(particles, shares, share));
  });
}

void Solver::drop_lost() {
  const Region region("losses");
  lost += static_cast<Index>(std::erase_if(particles, [&](const Particle& particle) {
    const auto [r, turn, z, v] = particle.state;
    const bool is_finite = std::isfinite(r + turn + z + v);
    not_finite += is_finite ? 0 : 1;
    return particle.is_lost() || !is_finite;
  }));
}

void Solver::take_step() {
  if (variant.sorted) sort();
  const Index count = std::ssize(particles);
  {
    const Region region("push");
    region.declare(push_work(static_cast<double>(config.subcycles)) * static_cast<double>(count));
    parallel_queue("push", divide_up(count, pushed_per_task), [&](Index task, int /*worker*/) {
      const Index first = task * pushed_per_task;
      const auto some =
          std::span(particles).subspan(first, std::min(pushed_per_task, count - first));
      variant.push(push(), some);
      for (Particle& particle : some) particle.state.turn = fields.wrapped(particle.state.turn);
    });
  }
  pushed += count;
  ++step;
  drop_lost();
  settle();
}

void Solver::settle() {
  domains.exchange(particles);
  charge.deposit(particles);
}

}  // namespace ridgepoint::xgc

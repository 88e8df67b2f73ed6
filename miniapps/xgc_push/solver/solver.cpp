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

/// For the host's variants, a counting sort that needs no second copy: each swap puts one particle
/// where it belongs.
void sort_by_triangle(const Search& search, const int* places, std::span<Particle> particles) {
  std::vector<std::uint32_t> targets(particles.size());
  std::vector<std::uint32_t> starts(search.mesh.triangles.size() + 1);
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

DeviceFields on_the_device(const Fields& host) {
  const auto table = [](const auto& view) { return on_device("fields", span_of(view)); };
  const Equilibrium& map = host.equilibrium;
  const Search& search = host.search;
  const MeshIn<DeviceMemory> mesh{table(host.mesh.nodes), table(host.mesh.triangles),
                                  table(host.mesh.neighbours)};
  return {{map, table(map.cells), table(map.pieces)},
          mesh,
          {search, mesh, table(search.starts), table(search.listed), table(search.seeds),
           table(search.inner)},
          host.planes,
          table(host.values)};
}

struct PlaceOfTriangle {
  SearchIn<DeviceMemory> search;
  DeviceView<int> places;
  DeviceView<Particle> particles;

  KOKKOS_FUNCTION int operator()(Index n) const {
    return places(std::max(search.locate({particles(n).state.r, particles(n).state.z}), 0));
  }
};

KOKKOS_INLINE_FUNCTION bool is_finite(const State<double>& at) {
  return std::isfinite(at.r + at.turn + at.z + at.v);
}

struct IfLost {
  KOKKOS_FUNCTION int operator()(const Particles& particles, Index slot) const {
    return particles.slots(slot).is_lost() || !is_finite(particles.slots(slot).state) ? 0 : stays;
  }
};

/// Takes the whole turns off each angle. Returns the number of particles that are not finite.
Index wrap_turns(const DeviceFields& fields, const DeviceView<Particle>& particles) {
  return static_cast<Index>(sums_over<1>(
      "wrap", std::ssize(particles), KOKKOS_LAMBDA(Index n, Partials<1> & broken) {
        State<double>& at = particles(n).state;
        at.turn = fields.wrapped(at.turn);
        broken[0] += is_finite(at) ? 0 : 1;
      })[0]);
}

}  // namespace

void push_on_host(const Variant& variant, const Push& push, std::span<Particle> particles) {
  const Index count = std::ssize(particles);
  parallel_queue("push", divide_up(count, pushed_per_task), [&](Index task, int /*worker*/) {
    const Index first = task * pushed_per_task;
    variant.push(push, particles.subspan(first, std::min(pushed_per_task, count - first)));
  });
}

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
  const std::span values(reinterpret_cast<const NodeValue*>(potential.data()),
                         config.planes * tokamak.mesh.nodes.size());
  return {tokamak.equilibrium, tokamak.search.mesh, tokamak.search, config.planes,
          borrowed(values)};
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
      device_fields(on_the_device(fields)),
      domains(comm, config.domains, config.planes),
      charge(device_fields, domains),
      particles{device_view<Particle>("particles", room_for(config.particles.count, comm.size()))},
      places_(copy_to_device("places", places_by_flux(tokamak))) {}

void Solver::load() {
  const Region region("load");
  const Index first = part_begin(config.particles.count, comm.size(), comm.rank());
  particles.count = part_begin(config.particles.count, comm.size(), comm.rank() + 1) - first;
  const Mirrored<Particle> made(particles.all());
  parallel_tasks("load", thread_count(), [&](Index share) {
    for (Particle& particle : share_of(span_of(made.host), thread_count(), share))
      particle =
          make_particle(tokamak, fields, config.particles, first + (&particle - made.host.data()));
  });
  made.to_device();
  settle();
}

/// On the host each thread sorts its share by itself, which is order enough.
void Solver::sort() {
  const Region region("sort");
  if (variant.runs_on_device()) {
    sort_.sort(particles.count, std::ssize(places_),
               PlaceOfTriangle{device_fields.search, places_, particles.slots});
    sort_.permute(particles.slots, spare_, particles.count);
    return;
  }
  const Index shares = std::max<Index>(thread_count(), divide_up(particles.count, 1 << 30));
  const std::span all = span_of(particles.all());
  parallel_tasks("sort", shares, [&](Index share) {
    sort_by_triangle(tokamak.search, places_.data(), share_of(all, shares, share));
  });
}

void Solver::drop_lost() {
  const Region region("losses");
  not_finite += wrap_turns(device_fields, particles.all());
  lost += domains.migration.remove(particles, IfLost{});
}

void Solver::push(const DeviceView<Particle>& some, double dt, Index subcycles) const {
  if (variant.runs_on_device()) return variant.launch({device_fields, dt, subcycles}, some);
  push_on_host(variant, {fields, dt, subcycles}, span_of(some));
}

Index Solver::take_step() {
  if (variant.sorted) sort();
  {
    const Region region("push");
    region.declare(push_work(static_cast<double>(config.subcycles)) *
                   static_cast<double>(particles.count));
    push(particles.all(), config.dt, config.subcycles);
  }
  pushed += particles.count;
  ++step;
  drop_lost();
  settle();
  return step;
}

void Solver::settle() {
  domains.exchange(particles);
  charge.deposit(particles.all());
}

}  // namespace ridgepoint::xgc

#include "miniapps/pic_deposit/solver/diagnostics.hpp"

#include <numeric>

#include "common/base/hash.hpp"
#include "common/base/largest.hpp"
#include "miniapps/pic_deposit/kernels/gather.hpp"
#include "miniapps/pic_deposit/kernels/kinetic.hpp"

namespace ridgepoint::pic {
namespace {

/// As kinetic_sum() does on the host.
template <int order, class T>
double kinetic_on_device(const Particles<T>& store, const T* fields) {
  return sums_over<1>(
      "kinetic", store.count, KOKKOS_LAMBDA(Index n, Partials<1> & sum) {
        const Particle<T> particle = store.particles(n);
        const Vector<T> u =
            boris(particle.momentum,
                  gather<order>(fields, store.lattice, store.cells(n), particle.offset),
                  particle.response / 2);
        sum[0] += kinetic_term<T>(u, particle.charge, particle.response);
      })[0];
}

template <class T>
double kinetic_of(Solver<T>& solver) {
  double sum = 0;
  if (const Particles<T>* const store = solver.mobile().on_device()) {
    with_order(solver.problem().config.order, [&]<int order> {
      sum = kinetic_on_device<order>(*store, solver.fields().grid().values);
    });
  } else if constexpr (!is_gpu_build) {
    std::vector<double> tiles(solver.mobile().on_host().tiles().size());
    solver.with_fields(
        "kinetic", [&](const Visit<T>& visit, Index tile) { tiles[tile] = kinetic_sum(visit); });
    sum = std::accumulate(tiles.begin(), tiles.end(), 0.0);
  }
  return sum;
}

}  // namespace

template <class T>
Energies energies(Solver<T>& solver) {
  const Region region("energy");
  const Config& config = solver.problem().config;
  const auto [electric, magnetic] = solver.fields().energies(solver.ring(), box_of(config.cells));
  std::array<double, 3> sums{electric, magnetic, config.kinetic_unit() * kinetic_of(solver)};
  solver.problem().comm.reduce_in_place(std::span<double>(sums), MPI_SUM);
  const Ledger ledger = solver.ledger();
  return {sums[0], sums[1], sums[2], ledger.energy_entered, ledger.energy_left};
}

template <class T>
double largest(const Solver<T>& solver, const Grid<T>& grid, int components) {
  const Partials<1> most = largest_over<1>(
      "largest", solver.nodes(), KOKKOS_LAMBDA(const Index3& at, Partials<1>& size) {
        for (int c = 0; c < components; ++c) size[0] = max_abs(size[0], grid[at][c]);
      });
  return solver.problem().comm.max(most[0]);
}

template <class T>
std::uint64_t checksum(const Solver<T>& solver) {
  const Partition& partition = solver.problem().partition;
  const Box all = box_of(partition.ranks.points);
  const auto hash = [](std::uint64_t key, std::span<const T> values) {
    for (const T value : values) key = checksum_term(key, value);
    return key;
  };
  const Grid<T> fields = solver.fields().on_host();
  std::uint64_t sum = 0;
  for_each_point(partition.own, [&](const Index3& at) {
    sum += hash(all.offset(at), {fields[minus(at, partition.own.lo)], field_components});
  });
  solver.for_each_particle([&](const Tile<T>& tile, Index n) {
    const Migrant<T> particle = tile.as_migrant(partition, n);
    sum += hash(hash_pair(particle.species, all.offset(particle.home())), particle.members);
  });
  return solver.problem().comm.sum(sum);
}

template Energies energies(Solver<float>&);
template Energies energies(Solver<double>&);
template double largest(const Solver<float>&, const Grid<float>&, int);
template double largest(const Solver<double>&, const Grid<double>&, int);
template std::uint64_t checksum(const Solver<float>&);
template std::uint64_t checksum(const Solver<double>&);

}  // namespace ridgepoint::pic

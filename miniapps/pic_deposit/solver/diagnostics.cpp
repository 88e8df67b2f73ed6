#include "miniapps/pic_deposit/solver/diagnostics.hpp"

#include <numeric>

#include "common/base/hash.hpp"
#include "miniapps/pic_deposit/kernels/kinetic.hpp"

namespace ridgepoint::pic {

template <class T>
Energies energies(Solver<T>& solver) {
  const Region region("energy");
  const Config& config = solver.problem().config;
  const Box nodes = solver.nodes();
  const Grid<T> fields = solver.fields();
  std::vector<std::array<double, 2>> planes(nodes.extent(2));
  parallel_rows("field_energy", nodes, [&](Index j, Index k) {
    std::array<double, 2> row{};
    for (Index i = 0; i < nodes.hi[0]; ++i) {
      for (int c = 0; c < field_components; ++c)
        row[c / 3] += std::pow(double{fields[{i, j, k}][c]}, 2);
    }
    planes[k] = {planes[k][0] + row[0], planes[k][1] + row[1]};
  });
  std::vector<double> tiles(solver.plasma().tiles().size());
  solver.with_fields("kinetic",
                     [&](const Visit<T>& visit, Index tile) { tiles[tile] = kinetic_sum(visit); });

  std::array<double, 3> sums{
      0, 0, light_speed * config.dt * std::accumulate(tiles.begin(), tiles.end(), 0.0)};
  for (const auto& plane : planes) {
    sums[0] += plane[0];
    sums[1] += plane[1];
  }
  solver.problem().comm.reduce_in_place(std::span<double>(sums), MPI_SUM);
  const double scale = permittivity * config.cell_volume() / 2;
  return {scale * sums[0], scale * sums[1], scale * sums[2]};
}

template <class T>
double largest(const Solver<T>& solver, const Grid<T>& grid, int components) {
  double most = 0;
  for_each_point(solver.nodes(), [&](const Index3& at) {
    for (const double value : std::span(grid[at], components))
      most = std::isnan(value) ? INFINITY : std::max(most, std::abs(value));
  });
  return solver.problem().comm.max(most);
}

template <class T>
std::uint64_t checksum(const Solver<T>& solver) {
  const Partition& partition = solver.problem().partition;
  const Box all = box_of(partition.ranks.points);
  const auto hash = [](std::uint64_t key, std::span<const T> values) {
    for (const T value : values) key = checksum_term(key, value);
    return key;
  };
  std::uint64_t sum = 0;
  for_each_point(partition.own, [&](const Index3& at) {
    sum += hash(all.offset(at), {solver.fields()[minus(at, partition.own.lo)], field_components});
  });
  for (const Tile<T>& tile : solver.plasma().tiles()) {
    for (Index n = 0; n < tile.size(); ++n) {
      const Migrant<T> particle = solver.plasma().as_migrant(tile, n);
      sum += hash(hash_pair(particle.species, all.offset(particle.home())), particle.members);
    }
  }
  return solver.problem().comm.sum(sum);
}

template Energies energies(Solver<float>&);
template Energies energies(Solver<double>&);
template double largest(const Solver<float>&, const Grid<float>&, int);
template double largest(const Solver<double>&, const Grid<double>&, int);
template std::uint64_t checksum(const Solver<float>&);
template std::uint64_t checksum(const Solver<double>&);

}  // namespace ridgepoint::pic

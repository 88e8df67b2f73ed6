#include "miniapps/pic_deposit/solver/solver.hpp"

#include "miniapps/pic_deposit/kernels/shape.hpp"
#include "miniapps/pic_deposit/kernels/work.hpp"
#include "miniapps/pic_deposit/kernels/yee.hpp"

namespace ridgepoint::pic {
namespace {

/// The nodes that the particles of these cells gather from.
Box gathered_from(const Box& cells, int order) {
  Box box = cells.grown(order / 2);
  for (Index& end : box.hi) end += order % 2;
  return box;
}

template <class T>
Guards<T> make_guards(const Problem& problem, const Depth& depth, Index width) {
  const Partition& partition = problem.partition;
  return {problem.comm,
          partition.ranks,
          {depth, depth, depth},
          box_of(partition.own.extents()).grown(partition.lattice.guard),
          width};
}

}  // namespace

template <class T>
Solver<T>::Solver(const Problem& problem)
    : problem_(problem),
      fields_("fields", problem.partition.lattice.size * field_width),
      sources_("sources", problem.partition.lattice.size * source_width),
      field_guards_(make_guards<T>(problem, field_depth(problem.config.order), field_width)),
      source_guards_(make_guards<T>(
          problem, {problem.partition.lattice.guard, problem.partition.lattice.guard},
          source_width)),
      plasma_(problem),
      tile_fields_(thread_count()),
      spectral_(problem.config.spectral ? std::make_unique<Spectral>(problem) : nullptr) {}

template <class T>
void Solver<T>::step(Index number) {
  const Config& config = problem_.config;
  const Stages stages{.gather = config.only == Only::step || config.only == Only::gather,
                      .push = config.only == Only::step,
                      .deposit = config.only != Only::gather};
  visit_tiles(config.only == Only::charge ? Deposit::charge : config.deposit, stages, sources());
  if (stages.deposit) collect_sources(sources());
  if (!stages.push) return;
  plasma_.migrate();
  advance_fields();
  if (problem_.variant.sorted && config.sort_every > 0 && number % config.sort_every == 0)
    plasma_.sort();
}

template <class T>
void Solver<T>::with_visit(Tile<T>& tile, int worker, bool needs_fields,
                           const std::function<void(Visit<T>&)>& task) {
  const Config& config = problem_.config;
  const Lattice& lattice = problem_.partition.tile_lattice;
  Grid<T> own = fields();
  if (needs_fields && plasma_.tiles().size() > 1) {
    own = {tile_fields_[worker].template take<T>(lattice.size * field_width), lattice, field_width};
    const Index3 shift = minus(problem_.partition.own.lo, tile.box.lo);
    const Box box = gathered_from(box_of(tile.box.extents()), config.order);
    for_each_point(box.with(0, box.lo[0], box.lo[0] + 1), [&](const Index3& at) {
      std::copy_n(fields()[minus(at, shift)], box.extent(0) * field_width, own[at]);
    });
  }
  const Point courant = config.courant();
  const Index count = tile.size();
  tile.add({}, lattice.node({0, 0, 0}),
           0);  // a blank without charge, for the lanes that are left over
  Visit<T> visit{.order = config.order,
                 .courant = {T(courant[0]), T(courant[1]), T(courant[2])},
                 .count = count,
                 .particles = tile.particles.data(),
                 .cells = tile.cells.data(),
                 .lattice = lattice,
                 .fields = own.values};
  task(visit);
  tile.remove(count);
}

template <class T>
void Solver<T>::with_fields(const char* label,
                            const std::function<void(const Visit<T>&, Index)>& task) {
  plasma_.for_each_tile(label, [&](Tile<T>& tile, int worker) {
    if (tile.size() == 0) return;
    with_visit(tile, worker, true,
               [&](Visit<T>& visit) { task(visit, &tile - plasma_.tiles().data()); });
  });
}

/// A subdomain that is one tile deposits straight into its own grid.
template <class T>
void Solver<T>::visit_tiles(Deposit scheme, const Stages& stages, const Grid<T>& sources) {
  const Region region("particles");
  const int order = problem_.config.order;
  region.declare(particle_work(order, scheme, stages, sizeof(T)) *
                 static_cast<double>(plasma_.size()));
  const Index numbers = problem_.partition.tile_lattice.size * source_width;
  const bool alone = plasma_.tiles().size() == 1;
  plasma_.for_each_tile("visit", [&](Tile<T>& tile, int worker) {
    tile.has_sources = tile.size() > 0 && !alone;
    if (!tile.has_sources) tile.sources = {};
    if (tile.size() == 0 && !alone) return;
    Movers movers = plasma_.movers(tile, worker);
    with_visit(tile, worker, stages.gather, [&](Visit<T>& visit) {
      visit.movers = &movers;
      visit.scheme = scheme;
      visit.stages = stages;
      visit.sources = alone ? sources.values : tile.sources.template take<T>(numbers);
      if (stages.deposit) std::fill_n(visit.sources, numbers, T{0});
      visit.scratch = plasma_.scratch(worker).take(
          problem_.variant.scratch_bytes({order, visit.count, visit.lattice.size, sizeof(T)}));
      problem_.variant.run(visit);
    });
    if (stages.push) plasma_.take_leavers(tile, worker, movers);
  });
}

/// Each thread sums whole planes, with the tiles in a fixed order. So the sums round the same way
/// whichever thread has visited which tile.
template <class T>
void Solver<T>::collect_sources(const Grid<T>& sources) {
  const Region region("collect");
  const Partition& partition = problem_.partition;
  const Lattice& lattice = partition.tile_lattice;
  const Box all = nodes().grown(lattice.guard);
  const Index layer = partition.tiles.parts[0] * partition.tiles.parts[1];
  const std::span tiles = plasma_.tiles();
  parallel_tasks("collect", tiles.size() > 1 ? all.extent(2) : 0, [&](Index plane) {
    const Index k = all.lo[2] + plane;
    std::fill_n(sources[{all.lo[0], all.lo[1], k}], sources.lattice.plane * source_width, T{0});
    for (Index number = 0; number < std::ssize(tiles); ++number) {
      Tile<T>& tile = tiles[number];
      const Box cells = tile.box.relative_to(partition.own.lo);
      const Box box = cells.grown(lattice.guard).clipped(2, k, k + 1);
      if (box.empty()) number += layer - 1;  // the other tiles of its layer miss the plane too
      if (box.empty() || !tile.has_sources) continue;
      const Grid<T> own{tile.sources.template take<T>(lattice.size * source_width), lattice,
                        source_width};
      for (Index3 at = box.lo; at[1] < box.hi[1]; ++at[1]) {
        const T* const row = own[minus(at, cells.lo)];
        std::transform(row, row + box.extent(0) * source_width, sources[at], sources[at],
                       std::plus{});
      }
    }
  });
  source_guards_.fold(std::array{sources.values});
}

template <class T>
void Solver<T>::fill_guards() {
  field_guards_.fill(std::array{fields_.data()});
}

template <class T>
void Solver<T>::advance_fields() {
  const Region region("maxwell");
  if (spectral_) {
    spectral_->advance(fields(), sources());
    return fill_guards();
  }
  const Config& config = problem_.config;
  region.declare(yee_work(sizeof(T)) * static_cast<double>(nodes().size()));
  const Index above = field_depth(config.order).above;
  advance_magnetic(fields(), {{-1, -1, -1}, nodes().hi}, config.courant());
  advance_electric(fields(), sources(), nodes(), config.courant(), config.crossing());
  fill_guards();
  advance_magnetic(fields(), {{-1, -1, -1}, nodes().grown(above - 1).hi}, config.courant());
}

template <class T>
std::vector<double> Solver<T>::charge_density() {
  const Region region("charge");
  const Buffer<T> values("charge", problem_.partition.lattice.size * source_width);
  const Grid<T> grid{values.data(), problem_.partition.lattice, source_width};
  visit_tiles(Deposit::charge, {.gather = false, .push = false}, grid);
  collect_sources(grid);
  return component_of<double>(grid, nodes(), density_component);
}

template <class T>
std::vector<double> Solver<T>::divergence() {
  if (spectral_) return spectral_->divergence(fields());
  const Point spacing = problem_.config.spacing();
  const Grid<T> grid = fields();
  std::vector<double> values;
  values.reserve(nodes().size());
  for_each_point(nodes(), [&](const Index3& at) {
    double sum = 0;
    for (int a = 0; a < 3; ++a) {
      Index3 before = at;
      --before[a];
      sum += (double{grid[at][a]} - grid[before][a]) / spacing[a];
    }
    values.push_back(sum);
  });
  return values;
}

template class Solver<float>;
template class Solver<double>;

}  // namespace ridgepoint::pic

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

template <class T>
DeviceView<double> density_in(const Grid<T>& sources, const Box& nodes) {
  const auto values = device_view<double>("density", nodes.size());
  parallel_box(
      "density", nodes, KOKKOS_LAMBDA(const Index3& at) {
        values(nodes.offset(at)) = sources[at][density_component];
      });
  return values;
}

template <class T>
DeviceView<double> yee_divergence(const Grid<T>& fields, const Box& nodes, const Point& spacing) {
  const auto values = device_view<double>("divergence", nodes.size());
  parallel_box(
      "divergence", nodes, KOKKOS_LAMBDA(const Index3& at) {
        double sum = 0;
        for (int a = 0; a < 3; ++a) {
          Index3 before = at;
          --before[a];
          sum += (double{fields[at][a]} - fields[before][a]) / spacing[a];
        }
        values(nodes.offset(at)) = sum;
      });
  return values;
}

}  // namespace

template <class T>
Solver<T>::Solver(const Problem& problem)
    : problem_(problem),
      fields_(zeroed_view<T>("fields", problem.partition.lattice.size * field_width)),
      sources_(zeroed_view<T>("sources", problem.partition.lattice.size * source_width)),
      field_guards_(make_guards<T>(problem, field_depth(problem.config.order), field_width)),
      source_guards_(make_guards<T>(
          problem, {problem.partition.lattice.guard, problem.partition.lattice.guard},
          source_width)),
      plasma_(problem),
      device_plasma_(problem.variant.runs_on_device() ? std::make_unique<DevicePlasma<T>>(problem)
                                                      : nullptr),
      tile_fields_(thread_count()),
      spectral_(problem.config.spectral ? std::make_unique<Spectral>(problem) : nullptr) {}

template <class T>
Index Solver<T>::particle_count() const {
  return newest_ == Newest::device ? device_plasma_->store().count : plasma_.size();
}

template <class T>
const Plasma<T>& Solver<T>::plasma() const {
  if (newest_ == Newest::device) {
    device_plasma_->copy_to(plasma_.tiles().front());
    newest_ = Newest::both;
  }
  return plasma_;
}

template <class T>
Plasma<T>& Solver<T>::plasma() {
  static_cast<void>(std::as_const(*this).plasma());
  newest_ = Newest::host;
  return plasma_;
}

template <class T>
DevicePlasma<T>& Solver<T>::device_plasma() const {
  const bool is_stale = std::exchange(newest_, Newest::device) == Newest::host;
  if (is_stale) device_plasma_->copy_from(plasma_.tiles().front());
  if (is_stale && problem_.variant.sorted) device_plasma_->sort();
  return *device_plasma_;
}

template <class T>
const Particles<T>* Solver<T>::particles_on_device() const {
  return device_plasma_ ? &device_plasma().store() : nullptr;
}

template <class T>
Grid<T> Solver<T>::fields_on_host() const {
  fields_.to_host();
  return {fields_.host.data(), problem_.partition.lattice, field_width};
}

template <class T>
Grid<T> Solver<T>::sources_on_host() const {
  sources_.to_host();
  return {sources_.host.data(), problem_.partition.lattice, source_width};
}

template <class T>
void Solver<T>::put_fields() {
  fields_.to_device();
  fill_guards();
}

template <class T>
void Solver<T>::rehome() {
  if (!device_plasma_) return plasma_.rehome();
  device_plasma_->copy_from(plasma().tiles().front());
  newest_ = Newest::device;
  device_plasma_->migrate();
  if (problem_.variant.sorted) device_plasma_->sort();
}

template <class T>
void Solver<T>::step(Index number) {
  const Config& config = problem_.config;
  const Stages stages{.gather = config.only == Only::step || config.only == Only::gather,
                      .push = config.only == Only::step,
                      .deposit = config.only != Only::gather};
  visit_particles(config.only == Only::charge ? Deposit::charge : config.deposit, stages,
                  sources());
  if (stages.deposit) collect_sources(sources());
  if (!stages.push) return;
  device_plasma_ ? device_plasma().migrate() : plasma_.migrate();
  advance_fields();
  if (problem_.variant.sorted && config.sort_every > 0 && number % config.sort_every == 0)
    device_plasma_ ? device_plasma().sort() : plasma_.sort();
}

template <class T>
Visit<T> Solver<T>::blank_visit() const {
  const Point courant = problem_.config.courant();
  return {.order = problem_.config.order,
          .courant = {T(courant[0]), T(courant[1]), T(courant[2])},
          .lattice = problem_.partition.tile_lattice};
}

/// `fields` are the subdomain's in the host's memory, or null if the task needs none.
template <class T>
void Solver<T>::with_visit(Tile<T>& tile, int worker, const T* fields,
                           const std::function<void(Visit<T>&)>& task) {
  const Config& config = problem_.config;
  const Lattice& lattice = problem_.partition.tile_lattice;
  Visit<T> visit = blank_visit();
  visit.fields = fields;
  if (fields != nullptr && plasma_.tiles().size() > 1) {
    const Grid<const T> whole{fields, problem_.partition.lattice, field_width};
    const Grid<T> own{tile_fields_[worker].template take<T>(lattice.size * field_width), lattice,
                      field_width};
    const Index3 shift = minus(problem_.partition.own.lo, tile.box.lo);
    const Box box = gathered_from(box_of(tile.box.extents()), config.order);
    for_each_point(box.with(0, box.lo[0], box.lo[0] + 1), [&](const Index3& at) {
      std::copy_n(whole[minus(at, shift)], box.extent(0) * field_width, own[at]);
    });
    visit.fields = own.values;
  }
  const Index count = visit.count = tile.size();
  // A blank without charge, for the lanes that are left over.
  tile.add({}, lattice.node({0, 0, 0}), 0);
  visit.particles = tile.particles.data();
  visit.cells = tile.cells.data();
  task(visit);
  tile.remove(count);
}

template <class T>
void Solver<T>::with_fields(const char* label,
                            const std::function<void(const Visit<T>&, Index)>& task) {
  const T* const on_host = fields_on_host().values;
  plasma().for_each_tile(label, [&](Tile<T>& tile, int worker) {
    if (tile.size() == 0) return;
    with_visit(tile, worker, on_host,
               [&](Visit<T>& visit) { task(visit, &tile - plasma_.tiles().data()); });
  });
}

template <class T>
void Solver<T>::visit_particles(Deposit scheme, const Stages& stages, const Grid<T>& sources) {
  const Region region("particles");
  const Index count = particle_count();
  region.declare(particle_work(problem_.config.order, scheme, stages, sizeof(T)) *
                 static_cast<double>(count));
  if (!device_plasma_) return visit_tiles(scheme, stages, sources);
  Visit<T> visit = blank_visit();
  visit.scheme = scheme;
  visit.stages = stages;
  visit.fields = fields().values;
  visit.sources = sources.values;
  if (stages.deposit)
    clear_bytes(sources.values, sources.lattice.size * source_width * Index{sizeof(T)});
  device_plasma().lend(visit, problem_.variant.scratch_bytes(
                                  Load{visit.order, count, visit.lattice.size, sizeof(T)}));
  problem_.variant.run(visit);
}

/// A subdomain that is one tile deposits straight into its own grid.
template <class T>
void Solver<T>::visit_tiles(Deposit scheme, const Stages& stages, const Grid<T>& sources) {
  const int order = problem_.config.order;
  const Index numbers = problem_.partition.tile_lattice.size * source_width;
  const bool alone = plasma_.tiles().size() == 1;
  plasma_.for_each_tile("visit", [&](Tile<T>& tile, int worker) {
    tile.has_sources = tile.size() > 0 && !alone;
    if (!tile.has_sources) tile.sources = {};
    if (tile.size() == 0 && !alone) return;
    Movers movers = plasma_.movers(tile, worker);
    with_visit(tile, worker, stages.gather ? fields().values : nullptr, [&](Visit<T>& visit) {
      visit.movers = &movers;
      visit.scheme = scheme;
      visit.stages = stages;
      visit.sources = alone ? sources.values : tile.sources.template take<T>(numbers);
      if (stages.deposit) std::fill_n(visit.sources, numbers, T{0});
      visit.scratch = plasma_.scratch(worker).take(
          problem_.variant.scratch_bytes(Load{order, visit.count, visit.lattice.size, sizeof(T)}));
      problem_.variant.run(visit);
    });
    if (stages.push) plasma_.take_leavers(tile, worker, movers);
  });
}

template <class T>
void Solver<T>::collect_sources(const Grid<T>& sources) {
  const Region region("collect");
  if (plasma_.tiles().size() > 1) add_tiles(sources);
  source_guards_.fold(std::array{sources.values});
}

/// Each thread sums whole planes, with the tiles in a fixed order. So the sums round the same way
/// whichever thread has visited which tile.
template <class T>
void Solver<T>::add_tiles(const Grid<T>& sources) {
  const Partition& partition = problem_.partition;
  const Lattice& lattice = partition.tile_lattice;
  const Box all = nodes().grown(lattice.guard);
  const Index layer = partition.tiles.parts[0] * partition.tiles.parts[1];
  const std::span tiles = plasma_.tiles();
  parallel_tasks("collect", all.extent(2), [&](Index plane) {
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
}

template <class T>
void Solver<T>::fill_guards() {
  field_guards_.fill(std::array{fields().values});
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
DeviceView<double> Solver<T>::charge_density() {
  const Region region("charge");
  const auto values = zeroed_view<T>("charge", problem_.partition.lattice.size * source_width);
  const Grid<T> grid{values.data(), problem_.partition.lattice, source_width};
  visit_particles(Deposit::charge, {.gather = false, .push = false}, grid);
  collect_sources(grid);
  return density_in(grid, nodes());
}

template <class T>
DeviceView<double> Solver<T>::divergence() {
  return spectral_ ? spectral_->divergence(fields())
                   : yee_divergence(fields(), nodes(), problem_.config.spacing());
}

template class Solver<float>;
template class Solver<double>;

}  // namespace ridgepoint::pic

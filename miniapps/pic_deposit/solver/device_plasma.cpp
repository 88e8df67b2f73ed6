#include "miniapps/pic_deposit/solver/device_plasma.hpp"

namespace ridgepoint::pic {
namespace {

struct ByDirection {
  DeviceView<int> destinations;

  template <class T>
  KOKKOS_FUNCTION int operator()(const Particles<T>& store, Index slot) const {
    const Index3 at = store.lattice.point(store.cells(slot));
    int direction = 0;
    for (int a = 2; a >= 0; --a)
      direction = 3 * direction + (at[a] < 0 ? 0 : at[a] < store.own.extent(a) ? 1 : 2);
    return destinations(direction);
  }
};

/// For the particles that leave the subdomain on one side and enter it on the other.
template <class T>
void wrap_round(const Particles<T>& store, const ByDirection& destination) {
  const Box cells = box_of(store.own.extents());
  parallel_range(
      "wrap", store.count, KOKKOS_LAMBDA(Index n) {
        if (!cells.contains(store.lattice.point(store.cells(n))) && destination(store, n) == stays)
          store.set(n, store.get(n));
      });
}

struct IfErased {
  template <class T>
  KOKKOS_FUNCTION int operator()(const Particles<T>& store, Index slot) const {
    return store.species(slot) == erased ? 0 : stays;
  }
};

struct BlockOfCell {
  DeviceView<Cell> cells;
  Lattice lattice;
  Box blocks;
  Index3 sides = block_cells;

  KOKKOS_FUNCTION Index operator()(Index n) const {
    const Index3 at = lattice.point(cells(n));
    return blocks.offset({at[0] / sides[0], at[1] / sides[1], at[2] / sides[2]});
  }
};

}  // namespace

template <class T>
DevicePlasma<T>::DevicePlasma(const Problem& problem)
    : store_{problem.partition.lattice, problem.partition.own, problem.partition.ranks.points},
      migration_(problem.comm, neighbours_of(problem.partition.ranks, problem.comm.rank())) {
  const int own = problem.comm.rank();
  const std::vector<int> partners = neighbours_of(problem.partition.ranks, own);
  std::vector<int> places;
  for_each_point(directions, [&](const Index3& direction) {
    const int rank = problem.partition.ranks.neighbour(own, direction).value_or(own);
    places.push_back(rank == own
                         ? stays
                         : static_cast<int>(std::ranges::find(partners, rank) - partners.begin()));
  });
  destinations_ = copy_to_device("destinations", places);
}

template <class T>
void DevicePlasma<T>::copy_from(Tile<T>& tile) {
  store_.count = 0;
  store_.reserve(tile.size());
  store_.count = tile.size();
  const auto move = [&]<class Item>(std::vector<Item>& items, const DeviceView<Item>& view) {
    copy_bytes(view.data(), items.data(), store_.count * Index{sizeof(Item)}, true);
    items = std::vector<Item>();
  };
  move(tile.particles, store_.particles);
  move(tile.cells, store_.cells);
  move(tile.species, store_.species);
  bunches_ = {};
  sorted_ = 0;
}

template <class T>
void DevicePlasma<T>::copy_to(Tile<T>& tile) const {
  const auto copy = [&]<class Item>(const DeviceView<Item>& view, std::vector<Item>& items) {
    items.reserve(store_.count + 1);  // and a kernel's blank one
    items.resize(store_.count);
    copy_bytes(items.data(), view.data(), store_.count * Index{sizeof(Item)}, false);
  };
  copy(store_.particles, tile.particles);
  copy(store_.cells, tile.cells);
  copy(store_.species, tile.species);
}

template <class T>
void DevicePlasma<T>::lend(Visit<T>& visit, Index scratch_bytes) {
  ensure_size(scratch_, "scratch", scratch_bytes);
  visit.count = store_.count;
  visit.particles = store_.particles.data();
  visit.cells = store_.cells.data();
  visit.bunches = span_of(bunches_);
  visit.sorted = sorted_;
  visit.scratch = scratch_.data();
}

template <class T>
void DevicePlasma<T>::append(std::span<const Migrant<T>> particles) {
  store_.reserve(store_.count + std::ssize(particles));
  const DeviceView<const Migrant<T>> added = on_device("entering", particles);
  const Particles<T> store = store_;
  parallel_range(
      "append", std::ssize(added),
      KOKKOS_LAMBDA(Index n) { store.set(store.count + n, added(n)); });
  store_.count += std::ssize(added);
}

template <class T>
Losses DevicePlasma<T>::absorb(const Absorber& absorber) {
  const Particles<T> store = store_;
  const Losses losses = sums_over<3>(
      "absorb", store.count, KOKKOS_LAMBDA(Index n, Losses & sums) {
        const Index3 home = plus(store.lattice.point(store.cells(n)), store.own.lo);
        if (absorber.concerns(0, home[0]) || absorber.concerns(1, home[1]) ||
            absorber.concerns(2, home[2]))
          absorber.treat(store.particles(n), store.species(n), home, sums);
      });
  if (losses[1] > 0) migration_.remove(store_, IfErased{});
  return losses;
}

template <class T>
void DevicePlasma<T>::migrate() {
  const Region region("migrate");
  wrap_round(store_, {destinations_});
  migration_.send(store_, 0, store_.count, ByDirection{destinations_});
}

/// A crowded block is cut into several bunches, so that the teams have similar work.
template <class T>
void DevicePlasma<T>::sort() {
  const Region region("sort");
  Box blocks;
  for (int a = 0; a < 3; ++a) blocks.hi[a] = divide_up(store_.own.extent(a), block_cells[a]);
  sort_.sort(store_.count, blocks.size(), BlockOfCell{store_.cells, store_.lattice, blocks});
  sort_.permute(store_.particles, spare_.particles, store_.count);
  sort_.permute(store_.cells, spare_.cells, store_.count);
  sort_.permute(store_.species, spare_.species, store_.count);

  const HostView<Index> starts = copy_to_host(sort_.starts);
  std::vector<Bunch> bunches;
  for (Index block = 0; block < blocks.size(); ++block) {
    Index3 corner = blocks.point(block);
    for (int a = 0; a < 3; ++a) corner[a] *= block_cells[a];
    for (Index first = starts(block); first < starts(block + 1); first += Bunch::most_particles)
      bunches.push_back(
          {first, std::min(first + Bunch::most_particles, starts(block + 1)), corner});
  }
  bunches_ = copy_to_device("bunches", bunches);
  sorted_ = store_.count;
}

template class DevicePlasma<float>;
template class DevicePlasma<double>;

}  // namespace ridgepoint::pic

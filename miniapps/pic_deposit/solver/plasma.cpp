#include "miniapps/pic_deposit/solver/plasma.hpp"

#include <numeric>

#include "miniapps/pic_deposit/exchange/trade.hpp"
#include "miniapps/pic_deposit/kernels/bins.hpp"

namespace ridgepoint::pic {

// Sending a node's fields and sources takes about a quarter of the time of a push.
template <class T>
Plasma<T>::Plasma(const Problem& problem, bool pushed)
    : problem_(problem),
      partition_(problem.partition),
      scratch_(thread_count()),
      movers_(thread_count()),
      neighbours_(neighbours_of(partition_.ranks, problem.comm.rank())),
      to_neighbours_(neighbours_.size()),
      exchange_(problem.comm, sizeof(Migrant<T>)),
      loans_(problem),
      clock_(pushed ? static_cast<double>(partition_.tile_lattice.size) / 4 : INFINITY) {
  const Decomposition& tiles = partition_.tiles;
  for (int number = 0; number < tiles.ranks(); ++number)
    tiles_.push_back({partition_.tile(number), problem.comm.rank(), number});
  for (int axis = 0, step = 1; axis < 3; step *= static_cast<int>(tiles.parts[axis++])) {
    for (int part = 0; part < tiles.parts[axis]; ++part)
      tile_steps_[axis].resize(tiles.edge(axis, part + 1), part * step);
  }
}

template <class T>
Tile<T>& Plasma<T>::tile_of(const Index3& cell) {
  const Index3 at = minus(cell, partition_.own.lo);
  return tiles_[tile_steps_[0][at[0]] + tile_steps_[1][at[1]] + tile_steps_[2][at[2]]];
}

template <class T>
Index Plasma<T>::size() const {
  Index count = 0;
  for (const Tile<T>& tile : tiles_) count += tile.size();
  return count;
}

template <class T>
void Plasma<T>::for_each_tile(const char* label, const std::function<void(Tile<T>&, int)>& task) {
  std::vector<int> queue(tiles_.size());
  std::iota(queue.begin(), queue.end(), 0);
  if (thread_count() > 1)
    std::ranges::stable_sort(queue, {}, [&](int n) { return -tiles_[n].size(); });
  run_tasks(label, std::ssize(queue), [&](Index n, int worker) { task(tiles_[queue[n]], worker); });
}

template <class T>
Movers Plasma<T>::movers(Index particles, int worker) {
  return {movers_[worker].template take<Slot>(particles + 1)};
}

template <class T>
void Plasma<T>::take_leavers(Tile<T>& tile, int worker, const Movers& movers) {
  if (movers.listed && movers.count == 0) return;
  constexpr auto staying = static_cast<std::uint8_t>(directions.offset({0, 0, 0}));
  const Lattice& lattice = partition_.tile_lattice;
  const Index3 sides = tile.box.extents();
  auto* const direction_of = scratch(worker).template take<std::uint8_t>(lattice.size);
  const auto side = [&](int axis, Index at) { return at < 0 ? -1 : at < sides[axis] ? 0 : 1; };
  for_each_point(box_of(sides).grown(1).with(0, -1, 0), [&](const Index3& at) {
    const auto middle =
        static_cast<std::uint8_t>(directions.offset({0, side(1, at[1]), side(2, at[2])}));
    std::uint8_t* const row = direction_of + lattice.node(at);
    row[0] = middle - 1;
    *std::fill_n(row + 1, sides[0], middle) = middle + 1;
  });
  const Cell* const cells = tile.cells.data();
  Slot* end = movers.slots;
  for (Index m = 0, count = movers.listed ? movers.count : tile.size(); m < count; ++m) {
    *end = movers.listed ? movers.slots[m] : static_cast<Slot>(m);
    end += direction_of[cells[*end]] != staying ? 1 : 0;
  }
  std::sort(movers.slots, end,
            std::greater{});  // so that the particle that fills a gap is one that stays
  for (const Slot n : std::span(movers.slots, end)) {
    tile.leavers[direction_of[cells[n]]].push_back(tile.as_migrant(partition_, n));
    tile.remove(n);
  }
}

template <class T>
void Plasma<T>::admit(Tile<T>& tile) {
  std::vector<std::vector<Migrant<T>>*> queues{&tile.from_other_ranks};
  for_each_point(directions, [&](const Index3& direction) {
    if (const auto from = partition_.tiles.neighbour(tile.number, minus({}, direction)))
      queues.push_back(&tiles_[*from].leavers[directions.offset(direction)]);
  });
  tile.arrivals = 0;
  for (const auto* queue : queues) tile.arrivals += std::ssize(*queue);
  tile.make_room(tile.arrivals);
  for (auto* queue : queues) {
    for (const Migrant<T>& migrant : *queue)
      tile.add(migrant.particle(), partition_.tile_lattice.node(minus(migrant.home(), tile.box.lo)),
               migrant.species);
    empty_queue(*queue);
  }
}

template <class T>
void Plasma<T>::insert(std::span<const Migrant<T>> migrants) {
  for (const Migrant<T>& migrant : migrants)
    tile_of(migrant.home()).from_other_ranks.push_back(migrant);
  run_tasks("admit", own_tiles(), [&](Index n, int /*worker*/) { admit(tiles_[n]); });
  loans_.pass_arrivals(tiles_);
}

template <class T>
void Plasma<T>::post(const Migrant<T>& migrant) {
  if (partition_.own.contains(migrant.home()))
    return tile_of(migrant.home()).from_other_ranks.push_back(migrant);
  const auto rank = std::ranges::find(neighbours_, partition_.ranks.owner(migrant.home()));
  to_neighbours_.at(rank - neighbours_.begin()).push_back(migrant);
}

/// Returns those that have come, in the order of their ranks.
template <class T>
std::span<const Migrant<T>> Plasma<T>::exchange_leavers() {
  for (const Migrant<T>& migrant : loans_.return_leavers(tiles_)) post(migrant);
  for (Index n = 0; !neighbours_.empty() && n < own_tiles(); ++n) {
    for (auto& leavers : tiles_[n].leavers) {
      if (leavers.empty() || partition_.own.contains(leavers.front().home())) continue;
      const auto rank =
          std::ranges::find(neighbours_, partition_.ranks.owner(leavers.front().home()));
      auto& queue = to_neighbours_.at(rank - neighbours_.begin());
      queue.insert(queue.end(), leavers.begin(), leavers.end());
      empty_queue(leavers);
    }
  }
  return trade(exchange_, neighbours_, to_neighbours_);
}

template <class T>
void Plasma<T>::migrate() {
  const Region region("migrate");
  insert(exchange_leavers());
}

template <class T>
void Plasma<T>::rehome() {
  for_each_tile("leavers", [&](Tile<T>& tile, int worker) {
    if (tile.size() > 0) take_leavers(tile, worker, movers(tile.size(), worker));
  });
  migrate();
}

template <class T>
void Plasma<T>::balance(std::span<const Index> expected) {
  if (!problem_.is_balanced()) return;
  const Region region("balance", Region::Kind::communication);
  const Index coming = std::reduce(expected.begin(), expected.end());
  if (!clock_.is_due(problem_.comm, size() + coming)) return;
  loans_.rebalance(tiles_, expected);
  clock_.restart(problem_.comm, size());
}

template <class T>
void Plasma<T>::absorb(const Absorber& absorber, Tile<T>& tile, Scratch& scratch,
                       Losses& losses) const {
  const Lattice& lattice = partition_.tile_lattice;
  const Box cells = box_of(tile.box.extents());
  Vector<std::vector<std::uint8_t>> concerned;
  for (int axis = 0; axis < 3; ++axis) {
    for (Index home = tile.box.lo[axis]; home < tile.box.hi[axis]; ++home)
      concerned[axis].push_back(absorber.concerns(axis, home) ? 1 : 0);
  }
  if (std::ranges::none_of(concerned, [](const auto& flags) { return std::ranges::max(flags); }))
    return;
  auto* const flags = scratch.take<std::uint8_t>(lattice.size);
  for_each_point(cells.with(0, 0, 1), [&](const Index3& at) {
    if (concerned[1][at[1]] + concerned[2][at[2]] > 0) {
      std::fill_n(flags + lattice.node(at), cells.extent(0), 1);
    } else {
      std::ranges::copy(concerned[0], flags + lattice.node(at));
    }
  });
  for (Index n = tile.size() - 1; n >= 0; --n) {
    if (flags[tile.cells[n]] == 0) continue;
    absorber.treat(tile.particles[n], tile.species[n], tile.as_migrant(partition_, n).home(),
                   losses);
    if (tile.species[n] == erased) tile.remove(n);
  }
}

template <class T>
Losses Plasma<T>::absorb(const Absorber& absorber) {
  std::vector<Losses> by_tile(tiles_.size());
  for_each_tile("absorb", [&](Tile<T>& tile, int worker) {
    if (tile.size() > 0) absorb(absorber, tile, scratch(worker), by_tile[&tile - tiles_.data()]);
  });
  Losses all{};
  for (const Losses& losses : by_tile)
    std::ranges::transform(all, losses, all.begin(), std::plus{});
  return all;
}

template <class T>
void Plasma<T>::sort(Tile<T>& tile, Scratch& scratch) const {
  const Index count = tile.size();
  const Index nodes = partition_.tile_lattice.size;
  std::byte* const copy =
      scratch.take(count * Index{sizeof(Particle<T>)} + (nodes + count) * Index{sizeof(Cell)});
  const std::span counts(reinterpret_cast<std::uint32_t*>(copy + count * sizeof(Particle<T>)),
                         nodes);
  std::uint32_t* const order = counts.data() + nodes;
  count_cells(tile.cells, counts, 1);
  fill_bins(tile.cells, counts, 1, order);
  const auto reorder = [&]<class Item>(std::vector<Item>& items) {
    Item* const old = reinterpret_cast<Item*>(copy);
    std::ranges::copy(items, old);
    for (Index n = 0; n < count; ++n) items[n] = old[order[n]];
  };
  reorder(tile.particles);
  reorder(tile.cells);
  reorder(tile.species);
}

template <class T>
void Plasma<T>::sort() {
  const Region region("sort");
  for_each_tile("sort", [&](Tile<T>& tile, int worker) {
    if (tile.size() > 0) sort(tile, scratch(worker));
  });
}

template class Plasma<float>;
template class Plasma<double>;

}  // namespace ridgepoint::pic

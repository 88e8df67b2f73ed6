#include "miniapps/pic_deposit/solver/plasma.hpp"

#include <mutex>
#include <numeric>

#include "miniapps/pic_deposit/kernels/bins.hpp"

namespace ridgepoint::pic {

template <class T>
Plasma<T>::Plasma(const Problem& problem)
    : partition_(problem.partition),
      tiles_(partition_.tiles.ranks()),
      queue_(tiles_.size()),
      scratch_(thread_count()),
      movers_(thread_count()),
      neighbours_(neighbours_of(partition_.ranks, problem.comm.rank())),
      exchange_(problem.comm, sizeof(Migrant<T>)) {
  std::iota(queue_.begin(), queue_.end(), 0);
  for (const int number : queue_) tiles_[number].box = partition_.tile(number);
}

template <class T>
Tile<T>& Plasma<T>::tile_of(const Index3& cell) {
  return tiles_[partition_.tiles.owner(minus(cell, partition_.own.lo))];
}

template <class T>
Index Plasma<T>::size() const {
  Index count = 0;
  for (const Tile<T>& tile : tiles_) count += tile.size();
  return count;
}

template <class T>
void Plasma<T>::for_each_tile(const char* label, const std::function<void(Tile<T>&, int)>& task) {
  if (tiles_.size() == 1) return task(tiles_.front(), 0);  // which may then use all threads
  std::mutex mutex;
  std::map<int, std::exception_ptr> errors;
  parallel_queue(label, std::ssize(queue_), [&](Index n, int worker) {
    try {
      task(tiles_[queue_[n]], worker);
    } catch (...) {
      const std::lock_guard lock(mutex);
      errors[queue_[n]] = std::current_exception();
    }
  });
  if (!errors.empty()) std::rethrow_exception(errors.begin()->second);
}

template <class T>
Migrant<T> Plasma<T>::as_migrant(const Tile<T>& tile, Index n) const {
  const Index3 at = partition_.tile_lattice.point(tile.cells[n]);
  return Migrant<T>::of(
      tile.particles[n],
      wrapped({tile.box.lo[0] + at[0], tile.box.lo[1] + at[1], tile.box.lo[2] + at[2]},
              partition_.ranks.points),
      tile.species[n]);
}

template <class T>
Movers Plasma<T>::movers(const Tile<T>& tile, int worker) {
  return {movers_[worker].template take<Slot>(tile.size())};
}

template <class T>
void Plasma<T>::take_leavers(Tile<T>& tile, int worker, const Movers& movers) {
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
    tile.leavers[direction_of[cells[n]]].push_back(as_migrant(tile, n));
    tile.remove(n);
  }
}

template <class T>
void Plasma<T>::admit(Tile<T>& tile) {
  std::vector<std::vector<Migrant<T>>*> queues{&tile.from_other_ranks};
  for_each_point(directions, [&](const Index3& direction) {
    if (const auto from = partition_.tiles.neighbour(static_cast<int>(&tile - tiles_.data()),
                                                     minus({}, direction)))
      queues.push_back(&tiles_[*from].leavers[directions.offset(direction)]);
  });
  Index count = 0;
  for (const auto* queue : queues) count += std::ssize(*queue);
  tile.make_room(count);
  for (auto* queue : queues) {
    for (const Migrant<T>& migrant : *queue)
      tile.add(migrant.particle(), partition_.tile_lattice.node(minus(migrant.home(), tile.box.lo)),
               migrant.species);
    if (queue->capacity() > 4 * queue->size() + 16) *queue = std::vector<Migrant<T>>();
    queue->clear();
  }
}

template <class T>
void Plasma<T>::insert(std::span<const Migrant<T>> migrants) {
  for (const Migrant<T>& migrant : migrants)
    tile_of(migrant.home()).from_other_ranks.push_back(migrant);
  for_each_tile("admit", [&](Tile<T>& tile, int /*worker*/) { admit(tile); });
  if (thread_count() > 1)
    std::ranges::stable_sort(queue_, {}, [&](int n) { return -tiles_[n].size(); });
}

/// Returns those that have come, in the order of their ranks.
template <class T>
std::span<const Migrant<T>> Plasma<T>::exchange_leavers() {
  if (neighbours_.empty()) return {};
  const Region region("send", Region::Kind::communication);
  std::vector<Exchange::Link> links;
  links.reserve(neighbours_.size());
  for (const int rank : neighbours_) links.push_back({rank, tags::particles, tags::particles});
  std::multimap<std::size_t, std::vector<Migrant<T>>*> queues;  // by link
  for (Tile<T>& tile : tiles_) {
    for (auto& leavers : tile.leavers) {
      if (leavers.empty() || partition_.own.contains(leavers.front().home())) continue;
      const std::size_t link =
          std::ranges::find(neighbours_, partition_.ranks.owner(leavers.front().home())) -
          neighbours_.begin();
      links.at(link).sent += std::ssize(leavers);
      queues.emplace(link, &leavers);
    }
  }
  exchange_.plan_by_senders(std::move(links), region);
  exchange_.start(region, [&] {
    auto* next = exchange_.outgoing<Migrant<T>>(0);
    for (const auto& [link, leavers] : queues) {
      next = std::ranges::copy(*leavers, next).out;
      leavers->clear();
    }
  });
  exchange_.finish();
  std::size_t arrivals = 0;
  for (const Exchange::Link& link : exchange_.links()) arrivals += link.received;
  return {exchange_.incoming<Migrant<T>>(0), arrivals};
}

template <class T>
void Plasma<T>::migrate() {
  const Region region("migrate");
  insert(exchange_leavers());
}

template <class T>
void Plasma<T>::rehome() {
  for_each_tile("leavers", [&](Tile<T>& tile, int worker) {
    take_leavers(tile, worker, movers(tile, worker));
  });
  migrate();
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

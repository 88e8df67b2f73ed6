#include "miniapps/pic_deposit/solver/visits.hpp"

#include <ranges>

namespace ridgepoint::pic {
namespace {

/// A tile is split among threads if it has over so many particles, and over half a thread's share.
constexpr Index least_split = 8192;

/// The nodes that the particles of these cells gather from.
Box gathered_from(const Box& cells, int order) {
  Box box = cells.grown(order / 2);
  for (Index& end : box.hi) end += order % 2;
  return box;
}

/// A kernel needs a blank particle without charge behind its own, for the lanes that are left over.
/// Returns where each of the tile's `parts` ends, which is where its blank lies.
template <class T>
std::vector<Index> add_blanks(Tile<T>& tile, Index parts, const Lattice& lattice) {
  const Index count = tile.size();
  if (parts > 1) tile.make_room(parts);
  std::vector<Index> ends(parts);
  for (Index part = 0; part < parts; ++part) {
    tile.add({}, lattice.node({0, 0, 0}), 0);
    ends[part] = part_begin(count + parts, parts, part + 1) - 1;
    tile.swap(ends[part], count + part);
  }
  return ends;
}

template <class T>
void remove_blanks(Tile<T>& tile, std::span<const Index> ends) {
  for (const Index end : std::views::reverse(ends)) tile.remove(end);
}

}  // namespace

/// The particles of a tile that one thread takes.
template <class T>
struct Visits<T>::Piece {
  Tile<T>* tile;
  Index first;
  Index count;
  T* sources = nullptr;
  bool is_whole = true;
};

template <class T>
Visits<T>::Visits(const Problem& problem) : problem_(problem), tile_fields_(thread_count()) {
  const Partition& partition = problem.partition;
  const Index guard = partition.tile_lattice.guard;
  // Tiles of one colour have a tile between them, which has to keep their guards apart.
  for (int axis = 0; axis < 3; ++axis) {
    if (partition.tiles.parts[axis] > 2 && partition.tiles.smallest()[axis] < 2 * guard) return;
  }
  if (!problem.variant.in_place) return;
  subdomain_cells_.resize(partition.tile_lattice.size);
  for (Index node = 0; node < partition.tile_lattice.size; ++node)
    subdomain_cells_[node] =
        static_cast<Cell>(partition.lattice.node(partition.tile_lattice.point(node)));
}

template <class T>
bool Visits<T>::goes_in_place(const Tile<T>& tile) const {
  return !subdomain_cells_.empty() && tile.lender == problem_.comm.rank() && tile.size() > 0 &&
         tile.size() < sparse_limit * tile.box.size();
}

/// The kernel gets the cells as the subdomain numbers them.
template <class T>
void Visits<T>::run_in_place(Plasma<T>& plasma, const Pass<T>& pass, Tile<T>& tile, int worker) {
  const Partition& partition = problem_.partition;
  const Index3 corner = minus(tile.box.lo, partition.own.lo);
  const Index origin = partition.lattice.step(corner[0], corner[1], corner[2]);
  const std::vector<Index> blank = add_blanks(tile, 1, partition.tile_lattice);
  Cell* const cells = plasma.scratch(worker).template take<Cell>(tile.size());
  std::ranges::transform(tile.cells, cells, [&](Cell cell) { return subdomain_cells_[cell]; });
  Movers movers = plasma.movers(blank[0], worker);
  Visit<T> visit = visit_of({&tile, 0, blank[0]}, nullptr, worker);
  visit.scheme = pass.scheme;
  visit.stages = pass.stages;
  visit.cells = cells;
  visit.movers = &movers;
  visit.in_place = true;
  visit.lattice = partition.lattice;
  visit.fields = pass.stages.gather ? pass.fields + origin * field_width : nullptr;
  visit.sources = pass.sources.values + origin * source_width;
  problem_.variant.run(visit);
  for (const Slot n : std::span(movers.slots, movers.count))
    tile.cells[n] =
        static_cast<Cell>(partition.tile_lattice.node(partition.lattice.point(cells[n])));
  remove_blanks(tile, blank);
  if (pass.stages.push) plasma.take_leavers(tile, worker, movers);
}

/// Tiles that touch have different colours, and one colour is visited after another. So no two
/// threads add to the same node, and the order of the sums does not depend on the threads.
template <class T>
void Visits<T>::run_in_place(Plasma<T>& plasma, const Pass<T>& pass) {
  std::array<std::vector<Tile<T>*>, 8> colours;
  for (Tile<T>* tile : std::exchange(in_place_, {})) {
    const Index3 at = problem_.partition.tiles.coordinates(tile->number);
    colours[at[0] % 2 + at[1] % 2 * 2 + at[2] % 2 * 4].push_back(tile);
  }
  for (std::vector<Tile<T>*>& tiles : colours) {
    std::ranges::stable_sort(tiles, std::greater{}, &Tile<T>::size);
    run_tasks("visit", std::ssize(tiles),
              [&](Index n, int worker) { run_in_place(plasma, pass, *tiles[n], worker); });
  }
}

template <class T>
void Visits<T>::copy_fields(const T* fields, const Tile<T>& tile, T* copy) const {
  const Partition& partition = problem_.partition;
  const Grid<const T> whole{fields, partition.lattice, field_width};
  const Grid<T> own{copy, partition.tile_lattice, field_width};
  const Index3 shift = minus(partition.own.lo, tile.box.lo);
  const Box box = gathered_from(box_of(tile.box.extents()), problem_.config.order);
  for_each_point(box.with(0, box.lo[0], box.lo[0] + 1), [&](const Index3& at) {
    std::copy_n(whole[minus(at, shift)], box.extent(0) * field_width, own[at]);
  });
}

template <class T>
Visit<T> Visits<T>::visit_of(const Piece& piece, const T* fields, int worker) {
  Tile<T>& tile = *piece.tile;
  Visit<T> visit = blank_visit<T>(problem_);
  visit.count = piece.count;
  visit.particles = tile.particles.data() + piece.first;
  visit.cells = tile.cells.data() + piece.first;
  visit.fields = fields;
  if (fields == nullptr || !problem_.variant.tiled) return visit;
  if (tile.lender == problem_.comm.rank()) {
    T* const copy = tile_fields_[worker].template take<T>(visit.lattice.size * field_width);
    copy_fields(fields, tile, copy);
    visit.fields = copy;
  } else {
    visit.fields = tile.lent_fields;
  }
  return visit;
}

template <class T>
void Visits<T>::with_fields(const char* label, Plasma<T>& plasma, const T* fields,
                            const std::function<void(const Visit<T>&, Index)>& task) {
  plasma.loans().lend_fields(
      plasma.tiles(), [&](const Tile<T>& tile, T* copy) { copy_fields(fields, tile, copy); });
  plasma.for_each_tile(label, [&](Tile<T>& tile, int worker) {
    if (tile.size() == 0) return;
    const std::vector<Index> ends = add_blanks(tile, 1, problem_.partition.tile_lattice);
    task(visit_of({&tile, 0, ends[0]}, fields, worker), &tile - plasma.tiles().data());
    remove_blanks(tile, ends);
  });
}

template <class T>
void Visits<T>::run(Plasma<T>& plasma, const Pass<T>& pass, const Piece& piece, int worker) {
  const Variant& variant = problem_.variant;
  const Lattice& lattice = problem_.partition.tile_lattice;
  const std::vector<Index> blank =
      piece.is_whole ? add_blanks(*piece.tile, 1, lattice) : std::vector<Index>();
  Movers movers = plasma.movers(piece.count, worker);
  Visit<T> visit = visit_of(piece, pass.stages.gather ? pass.fields : nullptr, worker);
  visit.movers = &movers;
  visit.scheme = pass.scheme;
  visit.stages = pass.stages;
  visit.sources = piece.sources;
  if (pass.stages.deposit && (variant.tiled || !pass.adds))
    std::fill_n(visit.sources, lattice.size * source_width, T{0});
  visit.scratch = plasma.scratch(worker).take(
      variant.scratch_bytes(Load{visit.order, visit.count, lattice.size, sizeof(T)}));
  variant.run(visit);
  remove_blanks(*piece.tile, blank);
  if (piece.is_whole && pass.stages.push) plasma.take_leavers(*piece.tile, worker, movers);
}

// A variant without tiles deposits straight into the subdomain's sources.
template <class T>
void Visits<T>::run(Plasma<T>& plasma, const Pass<T>& pass) {
  std::vector<Tile<T>>& tiles = plasma.tiles();
  if (!problem_.variant.tiled)
    return run(plasma, pass, {tiles.data(), 0, tiles[0].size(), pass.sources.values}, 0);
  if (pass.stages.gather) {
    plasma.loans().lend_fields(
        tiles, [&](const Tile<T>& tile, T* copy) { copy_fields(pass.fields, tile, copy); });
  }
  if (pass.stages.deposit && !pass.adds)
    clear_bytes(pass.sources.values, pass.sources.lattice.size * source_width * Index{sizeof(T)});
  run_with_grids(plasma, pass);
  run_in_place(plasma, pass);
  if (!pass.stages.deposit) return;
  plasma.loans().return_sources(tiles);
  add_tiles(plasma, pass);
}

/// Each piece has sources of its own, so no two threads add to the same array.
template <class T>
void Visits<T>::run_with_grids(Plasma<T>& plasma, const Pass<T>& pass) {
  std::vector<Tile<T>>& tiles = plasma.tiles();
  const Lattice& lattice = problem_.partition.tile_lattice;
  const Index numbers = lattice.size * source_width;
  const Index most = std::max(plasma.size() / (2 * thread_count()), least_split);
  std::vector<Piece> pieces;
  std::vector<std::pair<Tile<T>*, std::vector<Index>>> split;
  for (Tile<T>& tile : tiles) {
    if (goes_in_place(tile)) in_place_.push_back(&tile);
    tile.has_sources = tile.size() > 0 && !goes_in_place(tile);
    if (!tile.has_sources) continue;
    const Index parts =
        thread_count() > 1 && tile.size() > most ? divide_up(2 * tile.size(), most) : 1;
    T* const sources = tile.sources.template take<T>(parts * numbers);
    if (parts == 1) {
      pieces.push_back({&tile, 0, tile.size(), sources});
      continue;
    }
    Index first = 0;
    for (Index part = 0;
         const Index end : split.emplace_back(&tile, add_blanks(tile, parts, lattice)).second) {
      pieces.push_back({&tile, first, end - first, sources + part++ * numbers, false});
      first = end + 1;
    }
  }
  if (thread_count() > 1) std::ranges::stable_sort(pieces, std::greater{}, &Piece::count);
  run_tasks("visit", std::ssize(pieces),
            [&](Index n, int worker) { run(plasma, pass, pieces[n], worker); });
  run_tasks("join", std::ssize(split), [&](Index n, int worker) {
    const auto& [tile, ends] = split[n];
    T* const sums = tile->sources_or_zeros(numbers);
    for (Index part = 1; part < std::ssize(ends); ++part)
      std::transform(sums, sums + numbers, sums + part * numbers, sums, std::plus{});
    remove_blanks(*tile, ends);
    if (pass.stages.push) plasma.take_leavers(*tile, worker, plasma.movers(tile->size(), worker));
  });
}

/// Each thread sums whole planes, with the tiles in a fixed order. So the sums round the same way
/// whichever thread has visited which tile.
template <class T>
void Visits<T>::add_tiles(Plasma<T>& plasma, const Pass<T>& pass) const {
  const Region region("sum_tiles");
  const Partition& partition = problem_.partition;
  const Lattice& lattice = partition.tile_lattice;
  const Grid<T>& sources = pass.sources;
  const Box all = box_of(partition.own.extents()).grown(partition.lattice.guard);
  const Index layer = partition.tiles.parts[0] * partition.tiles.parts[1];
  const std::span tiles = std::span(plasma.tiles()).first(plasma.own_tiles());
  parallel_tasks("collect", all.extent(2), [&](Index plane) {
    const Index k = all.lo[2] + plane;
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
  for (Tile<T>& tile : tiles) {  // immobile particles are seldom deposited again
    if (!tile.has_sources || pass.adds) tile.sources = {};
  }
}

template class Visits<float>;
template class Visits<double>;

}  // namespace ridgepoint::pic

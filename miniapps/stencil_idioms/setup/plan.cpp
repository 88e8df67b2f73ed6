#include "miniapps/stencil_idioms/setup/plan.hpp"

#include <cmath>

#include "common/base/text.hpp"
#include "common/parallel/device.hpp"
#include "common/parallel/topology.hpp"

namespace ridgepoint::idioms {
namespace {

void require_offer(const Variant& variant, const Idiom& idiom) {
  require_on_device(variant.on_device, variant.name);
  if (variant.offers(idiom.name)) return;
  std::vector<std::string> others;
  for (const Variant& other : variants()) {
    if (other.offers(idiom.name)) others.push_back(other.name);
  }
  throw bad_input("the kernel {} has no variant '{}'; it has {}", idiom.name, variant.name,
                  join(others));
}

/// Cuts across x come last, because they shorten the rows. A permutation needs its row whole.
Decomposition decompose(const Config& config, const Idiom& idiom, const Index3& points, int ranks) {
  const Index thinnest = std::max(idiom.reach, 1);
  auto parts = choose_parts({1, points[1], points[2]}, ranks, thinnest);
  if (!parts && !idiom.indexed) parts = choose_parts(points, ranks, thinnest);
  if (parts) return {points, *parts};
  if (idiom.indexed) {
    throw config.grid_key.error(
        "{} cannot split a row between ranks; set grid.points to [{}, {}] for {} ranks", idiom.name,
        std::max<Index>(points[0] / ranks, 1), ranks, ranks);
  }
  throw config.grid_key.error(
      "a grid of {} points cannot be cut among {} ranks; use fewer ranks or more points",
      format_shape(points), ranks);
}

/// How many layers across `axis` the hungriest loop uses at once.
Index layers_in_use(const Idiom& idiom, int axis) {
  Index most = 1;
  for (const model::Loop& loop : idiom.traces) {
    Index layers = 0;
    for (const model::Access& access : loop.arrays) {
      Index low = 0;
      Index high = 0;
      for (const Index3& at : access.reads)
        low = std::min(low, at[axis]), high = std::max(high, at[axis]);
      layers += high - low + 1;
    }
    most = std::max(most, layers);
  }
  return most;
}

/// The layers of a tile fill half of a core's cache, and every thread has tiles to work on.
Index3 spatial_tile(const Idiom& idiom, const Index3& own, Index value_bytes, int threads) {
  Index3 tile = own;
  const int last = idiom.dimensions - 1;
  if (last > 0) {
    const Index points = cache_per_core() / 2 / value_bytes / layers_in_use(idiom, last);
    tile[0] =
        std::min(own[0], std::max<Index>(round_down(last == 1 ? points : points / 16, 64), 64));
    if (last == 2)
      tile[1] = divide_up(own[1], divide_up(own[1], std::max<Index>(points / tile[0], 1)));
  }
  for (int axis = 2, wanted = threads; axis >= 0 && wanted > 1; --axis) {
    const Index parts = std::min<Index>(wanted, own[axis]);
    tile[axis] = std::min(tile[axis], round_up(divide_up(own[axis], parts), axis == 0 ? 64 : 1));
    wanted = static_cast<int>(divide_up(wanted, parts));
  }
  return tile;
}

/// The steps meet in L3, and in 2-D in L2. If it can, one step's block keeps its layers in L2.
Tiles wavefront_tiles(const Idiom& idiom, const Index3& own, Index value_bytes) {
  if (idiom.dimensions == 2) return {{16384 / value_bytes, 4, 1}, 16};
  constexpr Index steps = 10;  // not from the caches, because ranks on unlike nodes must agree
  // Rows are cut into equal parts of about 2 kB, because a short remainder would be slow.
  const Index parts = std::max<Index>((own[0] * value_bytes + 1024) / 2048, 1);
  const Index row = parts == 1 ? own[0] : round_up(divide_up(own[0], parts), 64);
  // A small L2 holds only a low strip, much of whose traffic is its rim. A large L3 does better.
  if (l2_per_core() <= (512 << 10) && cache_per_core() >= (16 << 20)) return {{row, 64, 4}, steps};
  const Index rows = l2_per_core() / 2 / (row * value_bytes * layers_in_use(idiom, 2));
  return {{row, std::clamp<Index>(rows, 16, 64), 32}, steps};
}

Tiles choose_tiles(const Config& config, const Idiom& idiom, Schedule schedule,
                   const Decomposition& ranks, int threads) {
  const Index3 own = ranks.box(0).extents();
  if (schedule == Schedule::whole) return {own, 1};
  Tiles tiles = schedule == Schedule::tiles
                    ? Tiles{spatial_tile(idiom, own, config.value_bytes, threads), 1}
                    : wavefront_tiles(idiom, own, config.value_bytes);
  if (config.tiles.points[0] > 0) tiles.points = config.tiles.points;
  if (schedule == Schedule::tiles) return tiles;
  // Ranks repeat their neighbours' work in the halos, and those must come from one neighbour.
  const Index share_in_halo = config.tiles.steps > 0 ? 1 : 8;
  if (config.tiles.steps > 0) tiles.steps = config.tiles.steps;
  if (!config.sweep) tiles.steps = std::clamp<Index>(config.steps, 1, tiles.steps);
  for (int axis = 0; axis < idiom.dimensions; ++axis) {
    if (ranks.parts[axis] == 1 || idiom.reach == 0) continue;
    const Index deepest = ranks.points[axis] / ranks.parts[axis] / share_in_halo;
    tiles.steps = std::clamp<Index>(deepest / (idiom.reach * idiom.loop_count()), 1, tiles.steps);
  }
  return tiles;
}

}  // namespace

std::map<int, Index3> Plan::halo_depths(Index loop) const {
  std::map<int, Index3> depths;
  for (int array = 0; array < idiom.array_count(); ++array) {
    const model::Access* const access = idiom.access(loop, array);
    const Index reads = access != nullptr ? std::ssize(access->reads) : 0;
    const bool wavefront = variant.schedule == Schedule::wavefront;
    const bool needed = wavefront ? idiom.in_place || reads > 0 : reads > 1;
    if (!needed || !idiom.evolves(array)) continue;
    depths[array] = halo;
    if (wavefront && !idiom.in_place && array == next) {  // read only where it is overwritten
      for (int axis = 0; axis < 3; ++axis) depths[array][axis] -= idiom.reaches()[axis];
    }
  }
  return depths;
}

HaloShape Plan::halo_shape() const {
  if (variant.schedule == Schedule::wavefront && tiles.steps * idiom.loop_count() > 1)
    return HaloShape::full;
  const auto is_diagonal = [](const Index3& offset) { return std::ranges::count(offset, 0) < 2; };
  for (const model::Loop& loop : idiom.traces) {
    for (const model::Access& access : loop.arrays) {
      if (std::ranges::any_of(access.reads, is_diagonal)) return HaloShape::full;
    }
  }
  return HaloShape::faces;
}

double Plan::relative_cost(int rank) const {
  if (variant.schedule != Schedule::wavefront) return 1;
  const Box box = ranks.box(rank);
  const Index3 reach = idiom.reaches();
  const Index stages = tiles.steps * idiom.loop_count();
  Index updates = 0;
  for (Index left = 0; left < stages; ++left) {
    updates += intersect(box.grown({left * reach[0], left * reach[1], left * reach[2]}),
                         box_of(ranks.points))
                   .size();
  }
  return static_cast<double>(updates) / static_cast<double>(stages * box.size());
}

Plan make_plan(const Config& config, const Idiom& idiom, const Variant& variant,
               const Index3& points, const Workers& workers) {
  require_offer(variant, idiom);
  const Decomposition ranks = decompose(config, idiom, points, workers.ranks);
  const Tiles tiles = choose_tiles(config, idiom, variant.schedule, ranks, workers.threads);
  Index3 halo = idiom.reaches();
  for (int axis = 0; axis < 3; ++axis) {
    if (variant.schedule == Schedule::wavefront && ranks.parts[axis] > 1)
      halo[axis] *= tiles.steps * idiom.loop_count();
  }
  const Box own = ranks.box(workers.rank);
  return {idiom,       variant, config.value_bytes,
          config.seed, ranks,   own,
          tiles,       halo,    make_layout(own.extents(), halo, config.value_bytes)};
}

Index3 grid_of_size(const Idiom& idiom, Index bytes, int value_bytes) {
  const Index points = bytes / idiom.point_bytes(value_bytes);
  const Index unit = 256 / value_bytes;
  if (idiom.dimensions == 1)
    return {std::clamp<Index>(round_down(points, unit), unit, 1 << 30), 1, 1};
  const auto root = [](Index count, int n) {
    return static_cast<Index>(std::pow(static_cast<double>(count), 1.0 / n));
  };
  // Short rows would time the loop's start, and not the level.
  const Index shortest =
      std::clamp(round_down(points / (idiom.dimensions == 2 ? 8 : 64), unit), 2 * unit, 8 * unit);
  const Index row = std::max(round_down(root(points, idiom.dimensions), unit), shortest);
  const Index rows = std::max<Index>(points / row, 1);
  const auto inner = [&](Index extent) { return std::max<Index>(extent - idiom.reach, 1); };
  if (idiom.dimensions == 2) return {row, inner(rows), 1};
  return {row, inner(rows / root(rows, 2)), inner(root(rows, 2))};
}

}  // namespace ridgepoint::idioms

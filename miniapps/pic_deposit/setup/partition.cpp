#include "miniapps/pic_deposit/setup/partition.hpp"

#include <limits>

#include "common/base/text.hpp"
#include "miniapps/pic_deposit/kernels/shape.hpp"

namespace ridgepoint::pic {
namespace {

Index3 rank_parts(const Config& config, int ranks) {
  const Index3 points = config.ring().points();
  if (!config.ranks) {
    if (const auto parts = choose_parts(points, ranks, 1)) return *parts;
    int fewer = static_cast<int>(std::min<Index>(ranks - 1, box_of(points).size()));
    while (!choose_parts(points, fewer, 1)) --fewer;
    throw bad_input("a grid of {} cells cannot be divided among {} ranks; use {}",
                    format_shape(config.cells), ranks, format_count(fewer, "rank"));
  }
  const Index3& parts = *config.ranks;
  if (box_of(parts).size() != ranks)
    throw config.ranks_where.error(
        "a decomposition of {} needs {} ranks, but the job has {}; change one of them",
        format_shape(parts), box_of(parts).size(), ranks);
  if (const auto axis = Decomposition{points, parts}.axis_thinner_than(1))
    throw config.ranks_where.error(
        "the {} axis has only {} cells; use at most that many ranks along it", axis_names[*axis],
        points[*axis]);
  return parts;
}

/// The longest side is cut until a tile's fields and sources take half of L2, and until each thread
/// has several tiles to balance its load with. Sparse tiles that are visited in place stream
/// through the subdomain's grids instead. They are larger, and long in x, and there are more of
/// them for a thread, which can take only one colour of them at a time.
Index3 tile_parts(const Config& config, bool in_place, const Index3& cells,
                  const Hardware& hardware) {
  const bool streams = in_place && config.mobile_in_a_cell() < sparse_limit;
  const Index tiles_a_thread = streams ? 32 : 8;
  const Index shortest_side = streams ? 4 * guard_cells(config.order) : 4;
  const Index stretch = streams ? 8 : 1;
  const Index room = (hardware.l2_bytes > 0 ? hardware.l2_bytes : Index{512} << 10U) / 2;
  const Index node_bytes = (field_width + source_width) * config.number_bytes();
  Decomposition tiles{cells};
  for (;;) {
    const Index3 sides = tiles.box(0).extents();
    int axis = 2;
    for (const int other : {1, 0}) {
      const Index weight = other == 0 && sides[axis] > shortest_side ? stretch : 1;
      if (sides[other] > weight * sides[axis]) axis = other;
    }
    const Index3 held{sides[0], sides[1], streams ? 1 : sides[2]};
    const Index nodes = streams ? (config.order + 1) * box_of(held).size()
                                : Lattice::around(sides, guard_cells(config.order)).size;
    const bool enough = hardware.threads == 1 || tiles.ranks() >= tiles_a_thread * hardware.threads;
    if ((nodes * node_bytes <= room && enough) || sides[axis] <= shortest_side) return tiles.parts;
    tiles.parts[axis] = divide_up(cells[axis], sides[axis] - 1);
  }
}

}  // namespace

Partition make_partition(const Config& config, const Variant& variant, const Hardware& hardware,
                         int rank) {
  const bool tiled = variant.tiled;
  Partition partition{
      .ranks = {config.ring().points(), rank_parts(config, hardware.ranks), {true, true, true}}};
  partition.own = partition.ranks.box(rank);
  const Index3 cells = partition.own.extents();
  const Index guard = guard_cells(config.order) +
                      std::max<Index>(std::ranges::max(config.filter), config.ndfx ? 1 : 0);
  partition.lattice = Lattice::around(cells, guard);
  if (partition.lattice.size > std::numeric_limits<int>::max())
    throw bad_input("a subdomain of {} cells is too large for one rank; use more ranks",
                    format_shape(cells));

  // All ranks cut their subdomains alike, so that any of them can take another's tiles.
  Decomposition largest{partition.ranks.box(0).extents()};
  if (tiled) largest.parts = tile_parts(config, variant.in_place, largest.points, hardware);
  partition.tiles = {cells};
  for (int axis = 0; axis < 3; ++axis) {
    if (tiled && config.tile)
      largest.parts[axis] = divide_up(largest.points[axis], (*config.tile)[axis]);
    partition.tiles.parts[axis] = std::min(largest.parts[axis], cells[axis]);
    partition.tiles.periodic[axis] = partition.ranks.parts[axis] == 1;
  }
  partition.tile_lattice =
      tiled ? Lattice::around(largest.box(0).extents(), guard_cells(config.order))
            : partition.lattice;
  return partition;
}

}  // namespace ridgepoint::pic

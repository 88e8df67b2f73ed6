// The stored grid is cut into subdomains, and each of those into tiles. Plain arithmetic, without
// MPI.
#pragma once

#include "common/parallel/decomposition.hpp"
#include "miniapps/pic_deposit/config/config.hpp"
#include "miniapps/pic_deposit/kernels/variant.hpp"

namespace ridgepoint::pic {

struct Partition {
  Decomposition ranks;
  Box own;               ///< this rank's cells
  Decomposition tiles;   ///< of `own`; periodic along the axes that the rank has to itself
  Lattice lattice;       ///< of the subdomain
  Lattice tile_lattice;  ///< of the largest tile of any rank, and used for all

  /// In the cells of the whole stored grid.
  [[nodiscard]] Box tile(int number) const {
    return tiles.box(number).relative_to({-own.lo[0], -own.lo[1], -own.lo[2]});
  }
};

/// The cell of a box of so many `cells` that this is a periodic image of.
constexpr Index3 wrapped(Index3 cell, const Index3& cells) {
  for (int axis = 0; axis < 3; ++axis) {
    if (cell[axis] < 0) cell[axis] += cells[axis];
    if (cell[axis] >= cells[axis]) cell[axis] -= cells[axis];
  }
  return cell;
}

struct Hardware {
  int ranks = 1;
  int threads = 1;
  Index l2_bytes = 0;  ///< for one core; 0 if it is not known
};

/// For a variant without tiles, the subdomain is one tile.
Partition make_partition(const Config& config, const Variant& variant, const Hardware& hardware,
                         int rank);

}  // namespace ridgepoint::pic

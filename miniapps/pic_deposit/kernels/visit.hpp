// All that a particle kernel gets for one visit to one tile.
#pragma once

#include <cstddef>
#include <span>

#include "miniapps/pic_deposit/kernels/data.hpp"

namespace ridgepoint::pic {

enum class Deposit { esirkepov, direct, charge };

/// The parts of a step to run. Without `push` the particles stay as they are, and deposit as if
/// they moved with the momenta that they have.
struct Stages {
  bool gather = true;
  bool push = true;
  bool deposit = true;

  bool operator==(const Stages&) const = default;
};

/// The place of a particle in its tile's array.
using Slot = std::uint32_t;

/// A kernel that pushes may list the particles whose cells it has changed, in any order. That
/// spares the solver a search for those that have left the tile.
struct Movers {
  Slot* slots = nullptr;  ///< with room for all
  Index count = 0;
  bool listed = false;
};

/// For a variant on the device, a sort orders the particles by *blocks* of so many cells.
inline constexpr Index3 block_cells{8, 4, 4};

/// Particles that were in one block at the last sort. Some may have left it since.
struct Bunch {
  static constexpr Index most_particles = 2048;

  Index first = 0;
  Index end = 0;    ///< it may lie beyond the particles that are left
  Index3 corner{};  ///< the block's first cell
};

template <class T>
struct Visit {
  int order = 1;
  Deposit scheme = Deposit::esirkepov;
  Stages stages;
  Vector<T> courant{};  ///< c dt in cells; below 1

  Index count = 0;
  /// On the host both have one more item: a blank particle at rest, for the lanes that have no
  /// other.
  Particle<T>* particles = nullptr;
  Cell* cells = nullptr;     ///< a push may leave them one cell deep in the guards
  Movers* movers = nullptr;  ///< only on the host

  // Only on the device. The particles from `sorted` on are in no bunch.
  std::span<const Bunch> bunches;
  Index sorted = 0;

  /// The grids are the subdomain's own, far larger than the tile. See Variant::in_place.
  bool in_place = false;
  Lattice lattice;
  const T* fields = nullptr;
  T* sources = nullptr;          ///< to be added to
  std::byte* scratch = nullptr;  ///< as much as the variant has asked for, on a cache line
};

/// Calls `task.operator()<order>()`.
template <class Task>
void with_order(int order, Task task) {
  if (order == 1) task.template operator()<1>();
  if (order == 2) task.template operator()<2>();
  if (order == 3) task.template operator()<3>();
}

/// Calls `task.operator()<scheme, order>()`.
template <class Task>
void with_scheme(Deposit scheme, int order, Task task) {
  using enum Deposit;
  with_order(order, [&]<int p> {
    if (scheme == esirkepov) task.template operator()<esirkepov, p>();
    if (scheme == direct) task.template operator()<direct, p>();
    if (scheme == charge) task.template operator()<charge, p>();
  });
}

}  // namespace ridgepoint::pic

// A rank's particles in the device's memory: one array for the whole subdomain, which kernels move
// between ranks and sort. A Plasma of one tile serves as its mirror.
#pragma once

#include "common/parallel/migration.hpp"
#include "miniapps/pic_deposit/solver/absorber.hpp"
#include "miniapps/pic_deposit/solver/tile.hpp"

namespace ridgepoint::pic {

/// A store for a Migration.
template <class T>
struct Particles {
  using Item = Migrant<T>;

  Lattice lattice;
  Box own;
  Index3 all_cells{};

  Index count = 0;
  DeviceView<Particle<T>> particles;
  DeviceView<Cell> cells;
  DeviceView<std::uint16_t> species;

  [[nodiscard]] KOKKOS_FUNCTION Item get(Index slot) const {
    const Index3 at = lattice.point(cells(slot));
    return Item::of(particles(slot),
                    wrapped({own.lo[0] + at[0], own.lo[1] + at[1], own.lo[2] + at[2]}, all_cells),
                    species(slot));
  }

  KOKKOS_FUNCTION void set(Index slot, const Item& item) const {
    particles(slot) = item.particle();
    cells(slot) = static_cast<Cell>(lattice.node(minus(item.home(), own.lo)));
    species(slot) = static_cast<std::uint16_t>(item.species);
  }

  void reserve(Index room) {
    ensure_size(particles, "particles", room, count);
    ensure_size(cells, "cells", room, count);
    ensure_size(species, "species", room, count);
  }
};

/// Defined for float and double.
template <class T>
class DevicePlasma {
 public:
  explicit DevicePlasma(const Problem& problem);

  [[nodiscard]] const Particles<T>& store() const { return store_; }

  /// Leaves the tile empty.
  void copy_from(Tile<T>& tile);
  void copy_to(Tile<T>& tile) const;

  /// Gives a visit the particles, and so many bytes of scratch memory.
  void lend(Visit<T>& visit, Index scratch_bytes);

  /// Their cells may be guards, but must not have been wrapped round.
  void append(std::span<const Migrant<T>> particles);

  Losses absorb(const Absorber& absorber);

  /// Sends away the particles whose cells are guards. Collective.
  void migrate();

  /// By blocks.
  void sort();

 private:
  Particles<T> store_;
  Particles<T> spare_;
  DeviceView<int> destinations_;  ///< by direction
  Migration<Particles<T>> migration_;
  CountingSort sort_;
  DeviceView<Bunch> bunches_;
  Index sorted_ = 0;
  DeviceView<std::byte> scratch_;
};

}  // namespace ridgepoint::pic

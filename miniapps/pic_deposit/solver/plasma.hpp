// A rank's particles in the host's memory: kept in their tiles, moved between tiles and ranks, and
// sorted.
#pragma once

#include <functional>

#include "common/parallel/exchange.hpp"
#include "miniapps/pic_deposit/setup/problem.hpp"
#include "miniapps/pic_deposit/solver/tile.hpp"

namespace ridgepoint::pic {

/// Defined for float and double.
template <class T>
class Plasma {
 public:
  explicit Plasma(const Problem& problem);

  [[nodiscard]] std::span<const Tile<T>> tiles() const { return tiles_; }
  [[nodiscard]] std::span<Tile<T>> tiles() { return tiles_; }
  [[nodiscard]] Tile<T>& tile_of(const Index3& cell);
  [[nodiscard]] Index size() const;

  /// Each thread takes the next tile that is left, the fullest first. A task may throw.
  void for_each_tile(const char* label, const std::function<void(Tile<T>&, int worker)>& task);

  /// A thread's memory, which the calls below use too.
  [[nodiscard]] Scratch& scratch(int worker) { return scratch_[worker]; }

  /// Takes the particles whose cells are guards out of a tile. They wait for migrate().
  void take_leavers(Tile<T>& tile, int worker, const Movers& movers);
  /// An empty list, with room for a tile's particles.
  [[nodiscard]] Movers movers(const Tile<T>& tile, int worker);
  /// Collective.
  void migrate();
  /// Both, for all tiles.
  void rehome();

  /// For particles whose cells are this rank's.
  void insert(std::span<const Migrant<T>> migrants);
  [[nodiscard]] Migrant<T> as_migrant(const Tile<T>& tile, Index n) const;

  void sort();

 private:
  std::span<const Migrant<T>> exchange_leavers();
  void admit(Tile<T>& tile);
  void sort(Tile<T>& tile, Scratch& scratch) const;

  const Partition& partition_;
  std::vector<Tile<T>> tiles_;
  std::vector<int> queue_;
  std::vector<Scratch> scratch_;
  std::vector<Scratch> movers_;
  std::vector<int> neighbours_;
  Exchange exchange_;
};

}  // namespace ridgepoint::pic

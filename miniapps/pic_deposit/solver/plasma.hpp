// A rank's particles in the host's memory: kept in their tiles, moved between tiles and ranks, and
// sorted.
#pragma once

#include <functional>

#include "miniapps/pic_deposit/solver/absorber.hpp"
#include "miniapps/pic_deposit/solver/loans.hpp"

namespace ridgepoint::pic {

/// Defined for float and double.
template <class T>
class Plasma {
 public:
  /// Particles that are not `pushed` are balanced only for the sake of memory.
  Plasma(const Problem& problem, bool pushed);

  /// The rank's own tiles by their numbers, and then those that it has borrowed.
  [[nodiscard]] const std::vector<Tile<T>>& tiles() const { return tiles_; }
  [[nodiscard]] std::vector<Tile<T>>& tiles() { return tiles_; }
  [[nodiscard]] Index own_tiles() const { return partition_.tiles.ranks(); }
  [[nodiscard]] Tile<T>& tile_of(const Index3& cell);
  [[nodiscard]] Index size() const;
  [[nodiscard]] Loans<T>& loans() { return loans_; }
  [[nodiscard]] Index plans() const { return clock_.plans(); }

  /// Each thread takes the next tile that is left, the fullest first. A task may throw.
  void for_each_tile(const char* label, const std::function<void(Tile<T>&, int worker)>& task);

  /// A thread's memory, which the calls below use too.
  [[nodiscard]] Scratch& scratch(int worker) { return scratch_[worker]; }

  /// Takes the particles whose cells are guards out of a tile. They wait for migrate().
  void take_leavers(Tile<T>& tile, int worker, const Movers& movers);
  /// An empty list, with room for so many particles.
  [[nodiscard]] Movers movers(Index particles, int worker);

  /// A particle whose cell is this rank's or a neighbour's. It waits for migrate().
  void post(const Migrant<T>& migrant);

  Losses absorb(const Absorber& absorber);
  void sort();

  // All below are collective.

  void migrate();
  /// Takes all tiles' leavers first.
  void rehome();

  /// For particles whose cells are this rank's.
  void insert(std::span<const Migrant<T>> migrants);

  /// Lends tiles afresh if that pays. It counts on so many more `expected` particles in each own
  /// tile, if that is not empty.
  void balance(std::span<const Index> expected = {});

 private:
  std::span<const Migrant<T>> exchange_leavers();
  void admit(Tile<T>& tile);
  void absorb(const Absorber& absorber, Tile<T>& tile, Scratch& scratch, Losses& losses) const;
  void sort(Tile<T>& tile, Scratch& scratch) const;

  const Problem& problem_;
  const Partition& partition_;
  std::vector<Tile<T>> tiles_;
  Vector<std::vector<int>> tile_steps_;  ///< what a cell adds to its tile's number, on each axis
  std::vector<Scratch> scratch_;
  std::vector<Scratch> movers_;
  std::vector<int> neighbours_;
  std::vector<std::vector<Migrant<T>>> to_neighbours_;
  Exchange exchange_;
  Loans<T> loans_;
  BalanceClock clock_;
};

}  // namespace ridgepoint::pic

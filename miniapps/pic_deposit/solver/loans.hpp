// The messages between a rank that has lent tiles and the ranks that hold them (see
// exchange/balance.hpp for who lends what).
//
// A borrowed tile is a *guest* at its holder. In each step it gets its fields from its lender, and
// returns its sources and the particles that have left it. The lender sends those on like its own,
// and passes arrivals to the holders. So no other rank needs to know where a tile is.
#pragma once

#include <functional>

#include "common/parallel/exchange.hpp"
#include "common/parallel/sparse_exchange.hpp"
#include "miniapps/pic_deposit/exchange/balance.hpp"
#include "miniapps/pic_deposit/setup/problem.hpp"
#include "miniapps/pic_deposit/solver/tile.hpp"

namespace ridgepoint::pic {

/// Defined for float and double. `tiles` are the rank's own by their numbers, and then its guests.
/// Lenders and holders must make the same calls.
template <class T>
class Loans {
 public:
  using Tiles = std::vector<Tile<T>>;

  explicit Loans(const Problem& problem);

  [[nodiscard]] bool has_partners() const { return !partners_.empty(); }

  /// Makes a new plan, and moves the particles. It counts on so many more `expected` for each own
  /// tile, if that is not empty. Collective.
  void rebalance(Tiles& tiles, std::span<const Index> expected);

  /// `copy(tile, grid)` makes a tile's fields. The guests' stay valid until the next call.
  void lend_fields(Tiles& tiles, const std::function<void(const Tile<T>&, T*)>& copy);

  /// Adds the guests' sources to those of their lenders' tiles.
  void return_sources(Tiles& tiles);

  /// Takes the guests' leavers. Returns those that have left this rank's tiles elsewhere.
  std::span<const Migrant<T>> return_leavers(Tiles& tiles);

  /// Gives the holders their shares of the particles that have just arrived in this rank's tiles.
  void pass_arrivals(Tiles& tiles);

 private:
  /// A particle that stays in its tile, and goes to another holder.
  struct Transfer {
    std::array<T, particle_members> members;
    Cell cell;
    std::int32_t species;
    std::int32_t lender;
    std::int32_t tile;
  };
  struct Partner {
    int rank = 0;
    std::vector<int> loans;   ///< that it holds
    std::vector<int> guests;  ///< that it has lent
  };

  static Transfer take_last(Tile<T>& tile);
  void admit(Tiles& tiles, std::span<const Transfer> transfers) const;
  [[nodiscard]] Index place_of(const Tiles& tiles, int lender, int number) const;
  void add_borrowed_tiles(Tiles& tiles);
  void find_partners(const Tiles& tiles);
  void plan_grids(Index numbers, bool to_holders);

  const Problem& problem_;
  Index own_tiles_;
  std::vector<Loan> loans_;
  std::vector<double> owed_;  ///< for each loan, the fraction of a particle that rounding has left
  std::vector<Partner> partners_;
  Exchange grids_;
  Exchange particles_;
};

}  // namespace ridgepoint::pic

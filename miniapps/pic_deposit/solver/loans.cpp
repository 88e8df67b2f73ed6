#include "miniapps/pic_deposit/solver/loans.hpp"

#include "miniapps/pic_deposit/exchange/trade.hpp"

namespace ridgepoint::pic {
namespace {

/// So many particles of a tile are at a rank, or are to go there.
struct Holding {
  int tile;
  int rank;
  Index count;
};

/// For each rank, what it has to send so that a tile's `holdings` become its `loans`. The lender's
/// own holding comes first.
void add_orders(std::span<const Holding> holdings, std::span<const Loan> loans,
                Messages<Holding>& orders) {
  std::map<int, Index> surplus;
  Index total = 0;
  for (const Holding& holding : holdings) {
    surplus[holding.rank] += holding.count;
    total += holding.count;
  }
  double share = 0;
  Index lent = 0;
  for (const Loan& loan : loans) {
    share += loan.share;
    const Index before = lent;
    lent = std::min<Index>(std::llround(share * static_cast<double>(total)), total);
    surplus[loan.holder] -= lent - before;
  }
  surplus[holdings.front().rank] -= total - lent;
  auto taker = surplus.begin();
  for (auto& [rank, extra] : surplus) {
    while (extra > 0) {
      while (taker->second >= 0) ++taker;
      const Index count = std::min(extra, -taker->second);
      orders[rank].push_back({holdings.front().tile, taker->first, count});
      extra -= count, taker->second += count;
    }
  }
}

}  // namespace

template <class T>
Loans<T>::Loans(const Problem& problem)
    : problem_(problem),
      own_tiles_(problem.partition.tiles.ranks()),
      grids_(problem.comm, sizeof(T)),
      particles_(problem.comm, sizeof(Transfer)) {
  static_assert(sizeof(Transfer) == sizeof(Migrant<T>));
}

template <class T>
auto Loans<T>::take_last(Tile<T>& tile) -> Transfer {
  const Transfer transfer{Migrant<T>::of(tile.particles.back(), {}, 0).members, tile.cells.back(),
                          tile.species.back(), tile.lender, tile.number};
  tile.remove(tile.size() - 1);
  return transfer;
}

template <class T>
Index Loans<T>::place_of(const Tiles& tiles, int lender, int number) const {
  if (lender == problem_.comm.rank()) return number;
  const auto key = [](const Tile<T>& tile) { return std::pair(tile.lender, tile.number); };
  return std::ranges::lower_bound(tiles.begin() + own_tiles_, tiles.end(),
                                  std::pair(lender, number), {}, key) -
         tiles.begin();
}

template <class T>
void Loans<T>::admit(Tiles& tiles, std::span<const Transfer> transfers) const {
  for (auto first = transfers.begin(); first != transfers.end();) {
    const auto end = std::find_if(first, transfers.end(), [&](const Transfer& other) {
      return other.tile != first->tile || other.lender != first->lender;
    });
    Tile<T>& tile = tiles.at(place_of(tiles, first->lender, first->tile));
    tile.make_room(end - first);
    for (; first != end; ++first)
      tile.add(Migrant<T>{first->members}.particle(), first->cell, first->species);
  }
}

/// Those that are no longer in the plan are empty by now.
template <class T>
void Loans<T>::add_borrowed_tiles(Tiles& tiles) {
  struct Notice {
    Box box;
    int tile;
  };
  Messages<Notice> notices;
  for (const Loan& loan : loans_) notices[loan.holder].push_back({tiles[loan.tile].box, loan.tile});
  Tiles guests;
  for (const auto& [lender, lent] : sparse_exchange(problem_.comm, notices)) {
    for (const auto& [box, number] : lent) {
      const Index old = place_of(tiles, lender, number);
      const bool is_here =
          old < std::ssize(tiles) && tiles[old].lender == lender && tiles[old].number == number;
      guests.push_back(is_here ? std::move(tiles[old]) : Tile<T>{box, lender, number});
    }
  }
  tiles.resize(own_tiles_);
  std::ranges::move(guests, std::back_inserter(tiles));
}

template <class T>
void Loans<T>::find_partners(const Tiles& tiles) {
  std::map<int, Partner> found;
  for (int n = 0; n < std::ssize(loans_); ++n) found[loans_[n].holder].loans.push_back(n);
  for (auto n = static_cast<int>(own_tiles_); n < std::ssize(tiles); ++n)
    found[tiles[n].lender].guests.push_back(n);
  partners_.clear();
  for (auto& [rank, partner] : found)
    partners_.push_back({rank, std::move(partner.loans), std::move(partner.guests)});
  owed_.assign(loans_.size(), 0);
}

// The particles go straight from their old holders to the new ones, on the lender's orders.
template <class T>
void Loans<T>::rebalance(Tiles& tiles, std::span<const Index> expected) {
  const Comm& comm = problem_.comm;
  Messages<Holding> reports;
  for (const Tile<T>& tile : std::span(tiles).subspan(own_tiles_))
    reports[tile.lender].push_back({tile.number, comm.rank(), tile.size()});
  std::vector<std::vector<Holding>> holdings(own_tiles_);
  std::vector<TileLoad> loads(own_tiles_);
  for (int n = 0; n < own_tiles_; ++n) {
    holdings[n].push_back({n, comm.rank(), tiles[n].size()});
    loads[n] = {tiles[n].size() + (expected.empty() ? 0 : expected[n]), tiles[n].box.size()};
  }
  for (const Holding& holding : joined(sparse_exchange(comm, reports))) {
    holdings[holding.tile].push_back(holding);
    loads[holding.tile].particles += holding.count;
  }

  loans_ = plan_loans(comm, problem_.partition.tiles, loads);
  std::vector<std::vector<Loan>> by_tile(own_tiles_);
  for (const Loan& loan : loans_) by_tile[loan.tile].push_back(loan);
  Messages<Holding> orders;
  for (Index n = 0; n < own_tiles_; ++n) add_orders(holdings[n], by_tile[n], orders);

  Messages<Transfer> transfers;
  for (const auto& [lender, given] : sparse_exchange(comm, orders)) {
    for (const auto& [number, rank, count] : given) {
      Tile<T>& tile = tiles.at(place_of(tiles, lender, number));
      std::generate_n(std::back_inserter(transfers[rank]), count, [&] { return take_last(tile); });
      tile.make_room(0);
    }
  }
  add_borrowed_tiles(tiles);
  find_partners(tiles);
  for (const auto& [rank, arrivals] : sparse_exchange(comm, std::exchange(transfers, {})))
    admit(tiles, arrivals);
}

template <class T>
void Loans<T>::plan_grids(Index numbers, bool to_holders) {
  std::vector<Exchange::Link> links;
  links.reserve(partners_.size());
  for (const Partner& partner : partners_) {
    const Index lent = numbers * std::ssize(partner.loans);
    const Index borrowed = numbers * std::ssize(partner.guests);
    links.push_back({partner.rank, tags::guards, tags::guards, to_holders ? lent : borrowed,
                     to_holders ? borrowed : lent});
  }
  grids_.plan(std::move(links));
}

template <class T>
void Loans<T>::lend_fields(Tiles& tiles, const std::function<void(const Tile<T>&, T*)>& copy) {
  if (partners_.empty()) return;
  const Region region("lend", Region::Kind::communication);
  const Index numbers = problem_.partition.tile_lattice.size * field_width;
  plan_grids(numbers, true);
  std::vector<T*> places(loans_.size());
  for (std::size_t link = 0; link < partners_.size(); ++link) {
    const Partner& partner = partners_[link];
    for (Index n = 0; n < std::ssize(partner.loans); ++n)
      places[partner.loans[n]] = grids_.outgoing<T>(link) + n * numbers;
    for (Index n = 0; n < std::ssize(partner.guests); ++n)
      tiles[partner.guests[n]].lent_fields = grids_.incoming<T>(link) + n * numbers;
  }
  grids_.start(region, [&] {
    parallel_tasks("lend", std::ssize(loans_),
                   [&](Index n) { copy(tiles[loans_[n].tile], places[n]); });
  });
  grids_.finish();
}

template <class T>
void Loans<T>::return_sources(Tiles& tiles) {
  if (partners_.empty()) return;
  const Region region("return", Region::Kind::communication);
  const Index numbers = problem_.partition.tile_lattice.size * source_width;
  plan_grids(numbers, false);
  grids_.start(region, [&] {
    for (std::size_t link = 0; link < partners_.size(); ++link) {
      parallel_tasks("return", std::ssize(partners_[link].guests), [&](Index n) {
        Tile<T>& guest = tiles[partners_[link].guests[n]];
        std::copy_n(guest.sources_or_zeros(numbers), numbers,
                    grids_.outgoing<T>(link) + n * numbers);
      });
    }
  });
  grids_.finish();
  for (std::size_t link = 0; link < partners_.size(); ++link) {
    parallel_tasks("return", std::ssize(partners_[link].loans), [&](Index n) {
      T* const sums = tiles[loans_[partners_[link].loans[n]].tile].sources_or_zeros(numbers);
      const T* const returned = grids_.incoming<T>(link) + n * numbers;
      std::transform(returned, returned + numbers, sums, sums, std::plus{});
    });
  }
}

template <class T>
std::span<const Migrant<T>> Loans<T>::return_leavers(Tiles& tiles) {
  if (partners_.empty()) return {};
  std::vector<std::vector<Migrant<T>>> leavers(partners_.size());
  std::vector<int> ranks;
  for (const Partner& partner : partners_) {
    std::vector<Migrant<T>>& returned = leavers[ranks.size()];
    ranks.push_back(partner.rank);
    for (const int guest : partner.guests) {
      for (std::vector<Migrant<T>>& queue : tiles[guest].leavers) {
        returned.insert(returned.end(), queue.begin(), queue.end());
        empty_queue(queue);
      }
    }
  }
  return trade(particles_, ranks, leavers);
}

template <class T>
void Loans<T>::pass_arrivals(Tiles& tiles) {
  if (partners_.empty()) return;
  std::vector<std::vector<Transfer>> passed(partners_.size());
  std::vector<Index> kept(own_tiles_);
  for (Index n = 0; n < own_tiles_; ++n) kept[n] = tiles[n].arrivals;
  std::vector<int> ranks;
  for (const Partner& partner : partners_) {
    std::vector<Transfer>& share = passed[ranks.size()];
    ranks.push_back(partner.rank);
    for (const int n : partner.loans) {
      Tile<T>& tile = tiles[loans_[n].tile];
      owed_[n] += loans_[n].share * static_cast<double>(tile.arrivals);
      const Index count = std::clamp<Index>(std::llround(owed_[n]), 0, kept[tile.number]);
      std::generate_n(std::back_inserter(share), count, [&] { return take_last(tile); });
      kept[tile.number] -= count;
      owed_[n] -= static_cast<double>(count);
    }
  }
  for (const Loan& loan : loans_) {
    tiles[loan.tile].arrivals = 0;
    tiles[loan.tile].make_room(0);
  }
  admit(tiles, trade(particles_, ranks, passed));
}

template class Loans<float>;
template class Loans<double>;

}  // namespace ridgepoint::pic

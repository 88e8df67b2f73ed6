#include "miniapps/pic_deposit/exchange/balance.hpp"

#include <numeric>

#include "common/parallel/sparse_exchange.hpp"

namespace ridgepoint::pic {
namespace {

/// Of the mean load. Ranks are filled so far above it, and smaller shares are not worth a message.
constexpr double slack = 0.02;

/// A tile with more cells for each particle stays, as sending its grids would save nothing.
constexpr Index most_cells_a_particle = 32;

/// The ranks plan afresh as soon as the fullest is so far over the mean, which bounds its memory.
constexpr double largest_imbalance = 1.18;
/// Under this excess, in particles, no message pays.
constexpr double least_excess = 100;

// What a new plan costs, in pushes: for its collective calls, and for each particle that moves.
constexpr double planning_cost = 20'000;
constexpr double moving_cost = 4;

/// Ranks that have been even from the start are looked at only every so many steps.
constexpr Index steps_between_looks = 4;
/// After so many steps, what the last plan has reached no longer says what the next could.
constexpr Index steps_of_a_plan = 100;

/// In pushes. A tile's grids add to that, and a sparse tile's pushes are the dearer ones.
Index cost_of(const TileLoad& load) {
  return load.particles + std::min(load.cells / 4, load.particles / 12);
}

/// The tiles' numbers in Morton's order.
std::vector<int> along_curve(const Decomposition& tiles) {
  std::vector<int> numbers(tiles.ranks());
  std::iota(numbers.begin(), numbers.end(), 0);
  std::vector<std::uint64_t> keys(numbers.size());
  for (const int number : numbers) {
    const Index3 at = tiles.coordinates(number);
    for (int bit = 20; bit >= 0; --bit) {
      for (int axis = 2; axis >= 0; --axis) keys[number] = 2 * keys[number] + (at[axis] >> bit & 1);
    }
  }
  std::ranges::sort(numbers, {}, [&](int number) { return keys[number]; });
  return numbers;
}

/// A part of the line of all spare work.
struct Interval {
  Index begin = 0;
  Index end = 0;
  int rank = 0;
  bool is_room = false;  ///< the rank can take it; otherwise the rank has it to spare

  [[nodiscard]] bool overlaps(const Interval& other) const {
    return begin < other.end && other.begin < end;
  }
};

/// The rooms that overlap this rank's spare work, in their order. The line is cut into `section`s,
/// and rank n matches up those intervals that touch section n.
std::vector<Interval> find_rooms(const Comm& comm, const Interval& own, Index section) {
  Messages<Interval> to_brokers;
  for (Index n = own.begin / section; own.begin < own.end && n * section < own.end; ++n)
    to_brokers[static_cast<int>(n)].push_back(own);
  const std::vector<Interval> received = joined(sparse_exchange(comm, to_brokers));
  Messages<Interval> matches;
  for (const Interval& spare : received) {
    for (const Interval& room : received) {
      if (!spare.is_room && room.is_room && room.overlaps(spare))
        matches[spare.rank].push_back(room);
    }
  }
  std::vector<Interval> rooms = joined(sparse_exchange(comm, matches));
  rooms.erase(std::ranges::unique(rooms, {}, &Interval::rank).begin(), rooms.end());
  return rooms;
}

struct Loads {
  double most;
  double mean;

  Loads(const Comm& comm, Index particles)
      : most(static_cast<double>(comm.max(particles))),
        mean(static_cast<double>(comm.sum(particles)) / comm.size()) {}

  [[nodiscard]] double ratio() const { return mean > 0 ? most / mean : 1; }
};

}  // namespace

std::vector<Loan> plan_loans(const Comm& comm, const Decomposition& tiles,
                             std::span<const TileLoad> loads) {
  Index load = 0;
  Index movable = 0;
  std::vector<int> curve;
  for (const int number : along_curve(tiles)) {
    const TileLoad& tile = loads[number];
    load += cost_of(tile);
    if (tile.particles * most_cells_a_particle < tile.cells) continue;
    movable += cost_of(tile);
    curve.push_back(number);
  }
  const Index mean = divide_up(comm.sum(load), comm.size());
  const auto margin = static_cast<Index>(slack * static_cast<double>(mean));
  const Index spare = load > mean + margin ? std::min(load - mean, movable) : 0;
  const Index room = load < mean ? mean + margin - load : 0;
  const Index all_spare = comm.sum(spare);
  if (all_spare == 0) return {};
  const Index first_spare = comm.exscan(spare);
  const Index first_room = comm.exscan(room);
  const Interval own =
      spare > 0 ? Interval{first_spare, first_spare + spare, comm.rank(), false}
                : Interval{first_room, std::min(first_room + room, all_spare), comm.rank(), true};

  std::vector<Loan> loans;
  const std::vector<Interval> rooms = find_rooms(comm, own, mean);
  auto first = rooms.begin();
  Index begin = own.end - movable;
  for (const int number : spare > 0 ? curve : std::vector<int>()) {
    const Index cost = cost_of(loads[number]);
    const auto cut = [&](Index at) {  // moved to an end of the tile, if that is near
      const Index inside = std::clamp<Index>(std::max(at, own.begin) - begin, 0, cost);
      const Index nearest = 2 * inside < cost ? 0 : cost;
      return 2 * std::abs(inside - nearest) < margin ? nearest : inside;
    };
    while (first != rooms.end() && first->end <= begin) ++first;
    for (auto taker = first; taker != rooms.end() && taker->begin < begin + cost; ++taker) {
      if (const Index part = cut(taker->end) - cut(taker->begin); part > 0)
        loans.push_back(
            {number, taker->rank, static_cast<double>(part) / static_cast<double>(cost)});
    }
    begin += cost;
  }
  std::ranges::sort(loans, {}, [](const Loan& loan) { return std::pair(loan.holder, loan.tile); });
  return loans;
}

// A new plan is made once the waiting that it would have saved adds up to its cost.
bool BalanceClock::is_due(const Comm& comm, Index particles) {
  if (++age_ % steps_of_a_plan == 0) reached_ = 1;
  if (--pause_ > 0) return false;
  const Loads loads(comm, particles);
  if (loads.ratio() < 1 + slack && plans_ == 0 && age_ > 2) pause_ = steps_between_looks;
  const double excess = loads.most - loads.mean * reached_ * (1 + slack);
  lost_ = excess > overhead_ ? lost_ + excess - overhead_ : 0;
  return lost_ > planning_cost + moving_cost * std::max(excess, 0.0) ||
         (loads.ratio() > largest_imbalance && excess > 0 &&
          loads.most - loads.mean > least_excess);
}

void BalanceClock::restart(const Comm& comm, Index particles) {
  reached_ = Loads(comm, particles).ratio();
  lost_ = 0;
  age_ = 0;
  ++plans_;
}

}  // namespace ridgepoint::pic

// A pattern of messages that is worked out once and used many times: each rank's *copies* of items
// whose *originals* live on other ranks, or in another order on its own.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "common/parallel/exchange.hpp"
#include "common/parallel/sparse_exchange.hpp"

namespace ridgepoint {

/// Items are known by their numbers on each side, which both sides list in the same order.
struct Route {
  Comm comm;
  Messages<Index> originals;
  Messages<Index> copies;

  /// This rank wants the items `names` of each other rank, and knows them as `copies`.
  /// `find(name)` is the number of one of its own that is wanted. Collective.
  template <class Name, class Find>
  static Route asking_for(const Comm& comm, const Messages<Name>& names, Messages<Index> copies,
                          Find find) {
    Route route{comm, {}, std::move(copies)};
    for (const auto& [rank, wanted] : sparse_exchange(comm, names)) {
      route.originals[rank].resize(wanted.size());
      std::ranges::transform(wanted, route.originals[rank].begin(), find);
    }
    return route;
  }

  /// From the copies to the originals.
  [[nodiscard]] Route reversed() && { return {comm, std::move(copies), std::move(originals)}; }

  /// For set-up. `values(item)` is a span of doubles in the host's memory. Collective.
  void copy_on_host(const std::function<std::span<double>(Index item)>& values) const;
};

/// An item's values in an array: so many, from `first` on.
struct Run {
  Index first;
  Index count;
};

/// Carries values along a route, between arrays on the device. Defined for float and double.
template <class T>
class Transfer {
 public:
  /// The items are the rows of a dense table. The route's lists must outlive it.
  Transfer(const Route& route, Index width);

  /// The items lie anywhere, with their values `stride` apart.
  Transfer(const Route& route, const std::function<Run(Index item)>& run_of, Index stride = 1);

  /// All ranks must start their transfers in the same order.
  void start(const T* from);
  void progress() { exchange_.progress(); }
  void finish(T* to);

  void copy(const T* from, T* to) {
    start(from);
    finish(to);
  }

  /// The items of one message.
  struct Items {
    DeviceView<const Index> places;  ///< the number of a row, or else the first value of a run
    DeviceView<const Index> starts;  ///< of each run in the message, and their end; empty for rows
    Index width = 0;                 ///< of a row, or of the longest run
    Index stride = 1;
    Index values = 0;
  };

 private:
  void plan(const Route& route, const std::function<Items(const std::vector<Index>&)>& describe);

  // By link.
  std::vector<Items> originals_;
  std::vector<Items> copies_;
  Exchange exchange_;
};

/// The rows of a dense table.
template <class Values>
auto rows_of(Values&& values, Index width) {
  return [all = std::span(values), width](Index row) { return all.subspan(row * width, width); };
}

}  // namespace ridgepoint

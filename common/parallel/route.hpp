// A pattern of messages that is worked out once and used many times: each rank's copies of items
// that live on other ranks, or in another order on its own.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "common/base/box.hpp"
#include "common/parallel/mail.hpp"
#include "common/parallel/requests.hpp"

namespace ridgepoint {

/// Items are known by their numbers on each side. `from(item)` and `to(item)` give an item's
/// values as a span of doubles, of the same length on both sides.
class Route {
 public:
  /// This rank wants the items `names` of each other rank, and knows them as `copies`.
  /// `find(name)` is the number of one of its own that is wanted. Collective.
  template <class Name, class Find>
  Route(const Comm& comm, const Mail<Name>& names, Mail<Index> copies, Find find)
      : own_rank_(comm.rank()), copies_(std::move(copies)), requests_(comm) {
    for (const auto& [rank, wanted] : deliver(comm, names)) {
      originals_[rank].resize(wanted.size());
      std::ranges::transform(wanted, originals_[rank].begin(), find);
    }
  }

  /// From the copies to the originals.
  [[nodiscard]] Route reversed() const {
    Route back = *this;
    std::swap(back.originals_, back.copies_);
    return back;
  }

  /// All ranks must start their routes in the same order.
  template <class From, class To>
  void start(From from, To to) {
    const Region region("send");
    for (const auto& [rank, items] : copies_) {
      if (rank == own_rank_) continue;
      incoming_[rank].resize(length(items, to));
      requests_.receive(std::as_writable_bytes(std::span(incoming_[rank])), rank, tag);
    }
    for (const auto& [rank, items] : originals_) {
      std::vector<double>& buffer = rank == own_rank_ ? incoming_[rank] : outgoing_[rank];
      buffer.resize(length(items, from));
      double* next = buffer.data();
      for (const Index item : items) {
        for (const double value : from(item)) *next++ = value;
      }
      if (rank != own_rank_) requests_.send(std::as_bytes(std::span(buffer)), rank, tag, region);
    }
  }

  void progress() { requests_.progress(); }

  template <class To>
  void finish(To to) {
    requests_.wait();
    for (const auto& [rank, items] : copies_) {
      const double* next = incoming_[rank].data();
      for (const Index item : items) {
        for (double& value : to(item)) value = *next++;
      }
    }
  }

  template <class From, class To>
  void copy(From from, To to) {
    start(from, to);
    finish(to);
  }

 private:
  static constexpr int tag = 32001;

  template <class Values>
  static std::size_t length(const std::vector<Index>& items, Values values) {
    std::size_t sum = 0;
    for (const Index item : items) sum += values(item).size();
    return sum;
  }

  int own_rank_;
  Mail<Index> originals_;
  Mail<Index> copies_;
  Mail<double> outgoing_;
  Mail<double> incoming_;
  Requests requests_;
};

/// For a Route: the rows of a dense table.
template <class Values>
auto rows_of(Values&& values, Index width) {
  return [all = std::span(values), width](Index row) { return all.subspan(row * width, width); };
}

}  // namespace ridgepoint

#include "common/parallel/route.hpp"

#include <set>

#include "common/parallel/loops.hpp"

namespace ridgepoint {
namespace {

/// On a GPU, up to a warp of threads share an item.
template <bool packs, class Items, class Value, class Packed>
void copy_items(const Items& items, Value* array, Packed* message) {
  const Index threads = is_gpu_build ? std::clamp<Index>(items.width, 1, 32) : 1;
  const bool are_rows = items.starts.size() == 0;
  parallel_range(
      packs ? "pack" : "unpack", std::ssize(items.places) * threads, KOKKOS_LAMBDA(Index thread) {
        const Index step = is_gpu_build ? threads : 1;
        const Index n = thread / step;
        Value* const values = array + items.places(n) * (are_rows ? items.width : 1);
        Packed* const packed = message + (are_rows ? n * items.width : items.starts(n));
        const Index count = are_rows ? items.width : items.starts(n + 1) - items.starts(n);
        const Index stride = items.stride;
        for (Index i = thread % step; i < count; i += step) {
          if constexpr (packs) packed[i] = values[i * stride];
          if constexpr (!packs) values[i * stride] = packed[i];
        }
      });
}

}  // namespace

void Route::copy_on_host(const std::function<std::span<double>(Index)>& values) const {
  Messages<double> outgoing;
  for (const auto& [rank, items] : originals) {
    for (const Index item : items)
      std::ranges::copy(values(item), std::back_inserter(outgoing[rank]));
  }
  for (const auto& [rank, message] : sparse_exchange(comm, outgoing)) {
    const double* next = message.data();
    for (const Index item : copies.at(rank)) {
      for (double& value : values(item)) value = *next++;
    }
  }
}

template <class T>
Transfer<T>::Transfer(const Route& route, Index width) : exchange_(route.comm, sizeof(T)) {
  plan(route, [&](const std::vector<Index>& rows) {
    return Items{.places = on_device("rows", std::span(rows)),
                 .width = width,
                 .values = width * std::ssize(rows)};
  });
}

template <class T>
Transfer<T>::Transfer(const Route& route, const std::function<Run(Index)>& run_of, Index stride)
    : exchange_(route.comm, sizeof(T)) {
  plan(route, [&](const std::vector<Index>& items) {
    std::vector<Index> places;
    std::vector<Index> starts{0};
    Index longest = 0;
    for (const Index item : items) {
      const Run run = run_of(item);
      places.push_back(run.first);
      starts.push_back(starts.back() + run.count);
      longest = std::max(longest, run.count);
    }
    return Items{copy_to_device("runs", places), copy_to_device("starts", starts), longest, stride,
                 starts.back()};
  });
}

template <class T>
void Transfer<T>::plan(const Route& route,
                       const std::function<Items(const std::vector<Index>&)>& describe) {
  std::set<int> partners;
  for (const auto* side : {&route.originals, &route.copies}) {
    for (const auto& [rank, items] : *side) partners.insert(rank);
  }
  std::vector<Exchange::Link> links;
  for (const int rank : partners) {
    const auto items_of = [&](const Messages<Index>& side) {
      return side.contains(rank) ? describe(side.at(rank)) : Items{};
    };
    originals_.push_back(items_of(route.originals));
    copies_.push_back(items_of(route.copies));
    links.push_back(
        {rank, tags::route, tags::route, originals_.back().values, copies_.back().values});
  }
  exchange_.plan(std::move(links));
}

template <class T>
void Transfer<T>::start(const T* from) {
  const Region region("send", Region::Kind::communication);
  exchange_.start(region, [&] {
    for (std::size_t n = 0; n < originals_.size(); ++n)
      copy_items<true>(originals_[n], from, exchange_.outgoing<T>(n));
  });
}

template <class T>
void Transfer<T>::finish(T* to) {
  exchange_.finish();
  for (std::size_t n = 0; n < copies_.size(); ++n)
    copy_items<false>(copies_[n], to, exchange_.incoming<T>(n));
}

template class Transfer<float>;
template class Transfer<double>;

}  // namespace ridgepoint

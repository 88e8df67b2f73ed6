#include "miniapps/iwave_asg/exchange/node_gather.hpp"

#include <map>

namespace ridgepoint::iwave {
namespace {

constexpr int gather_tag = 100;  // above those of the halo exchange

void sort_unique(std::vector<Index>& offsets) {
  std::ranges::sort(offsets);
  offsets.erase(std::ranges::unique(offsets).begin(), offsets.end());
}

/// A set of offsets. Dense patches overlap a hundredfold, so repeats are dropped as it grows.
class OffsetSet {
 public:
  void add(const Box& box, const Box& within) {
    for_each_point(box, [&](const Index3& at) { offsets_.push_back(within.offset(at)); });
    if (offsets_.size() > 2 * settled_ + 65536) settled_ = sorted().size();
  }

  const std::vector<Index>& sorted() {
    sort_unique(offsets_);
    return offsets_;
  }

 private:
  std::vector<Index> offsets_;
  std::size_t settled_ = 0;
};

template <class Real>
struct Capture {
  GridSpan<Real> field;
  Real* values;

  KOKKOS_FUNCTION void operator()(Index n, const Index3& at) const { values[n] = field(at); }
};

Index place_in(const std::vector<Index>& sorted, Index offset) {
  return std::ranges::lower_bound(sorted, offset) - sorted.begin();
}

}  // namespace

// Sender and reader each work out the same set of nodes, in the same order, so the messages need
// no description.
template <class Real>
NodeGather<Real>::NodeGather(const Comm& comm, const Decomposition& decomposition,
                             std::span<const Patch> patches, Index slots, bool on_device)
    : grid_(box_of(decomposition.points)), rank_(comm.rank()), requests_(comm) {
  const Box subdomain = decomposition.box(rank_);
  std::map<int, OffsetSet> wanted_by;
  OffsetSet read;
  for (const auto& [box, reader] : patches) {
    if (const Box mine = intersect(box, subdomain); !mine.empty())
      wanted_by[reader].add(mine, subdomain);
    if (reader == rank_) read.add(box, grid_);
  }

  std::vector<Index> captured;
  for (auto& [reader, wanted] : wanted_by)
    std::ranges::copy(wanted.sorted(), std::back_inserter(captured));
  sort_unique(captured);
  captured_nodes_ = NodeList(subdomain, captured, on_device);
  captures_ = device_view<Real>("captures", std::ssize(captured) * slots);
  captures_on_host_ = mirror_of(captures_);
  for (auto& [reader, wanted] : wanted_by) {
    Route& route = outgoing_.emplace_back(Route{reader, {}, {}});
    for (const Index offset : wanted.sorted()) route.places.push_back(place_in(captured, offset));
    route.buffer.resize(route.places.size());
  }

  read_nodes_ = read.sorted();
  values_.resize(read_nodes_.size());
  std::map<int, std::vector<Index>> held_by;
  for (Index n = 0; n < std::ssize(read_nodes_); ++n) {
    held_by[decomposition.owner(grid_.point(read_nodes_[n]))].push_back(n);
  }
  for (const auto& [owner, places] : held_by) {
    incoming_.push_back({owner, places, std::vector<Real>(places.size())});
  }
}

template <class Real>
void NodeGather<Real>::capture(Index slot, const GridSpan<Real>& field, const Box& block) {
  captured_nodes_.for_each_in(
      block, Capture<Real>{field, captures_.data() + slot * captured_nodes_.size()});
}

template <class Real>
std::span<const Real> NodeGather<Real>::deliver(Index slot) {
  if (outgoing_.empty() && incoming_.empty()) return values_;
  const Region region("gather");
  if (memory_is_separate()) Kokkos::deep_copy(captures_on_host_, captures_);
  for (Route& route : incoming_) {
    if (route.rank == rank_) continue;
    requests_.receive(std::as_writable_bytes(std::span(route.buffer)), route.rank, gather_tag);
  }
  const Index first = slot * captured_nodes_.size();
  for (Route& route : outgoing_) {
    std::ranges::transform(route.places, route.buffer.begin(),
                           [&](Index place) { return captures_on_host_(first + place); });
    if (route.rank == rank_) {
      std::ranges::find(incoming_, rank_, &Route::rank)->buffer.swap(route.buffer);
    } else {
      requests_.send(std::as_bytes(std::span(route.buffer)), route.rank, gather_tag, region);
    }
  }
  requests_.wait();
  for (const Route& route : incoming_) {
    for (std::size_t n = 0; n < route.places.size(); ++n)
      values_[route.places[n]] = route.buffer[n];
  }
  return values_;
}

template <class Real>
Index NodeGather<Real>::place(const Index3& node) const {
  return place_in(read_nodes_, grid_.offset(node));
}

template class NodeGather<float>;
template class NodeGather<double>;

}  // namespace ridgepoint::iwave

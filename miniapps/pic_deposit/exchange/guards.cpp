#include "miniapps/pic_deposit/exchange/guards.hpp"

#include <set>

#include "common/parallel/packing.hpp"
#include "miniapps/pic_deposit/kernels/shape.hpp"

namespace ridgepoint::pic {
namespace {

/// The ranks along an axis whose guards may reach this one, which is among them.
std::set<int> ranks_in_reach(const Decomposition& ranks, int rank, int axis, const Depth& depth) {
  const Index parts = ranks.parts[axis];
  const Index thinnest = ranks.points[axis] / parts;
  const Index reach =
      depth.whole ? parts
                  : std::min(parts, divide_up(std::max(depth.below, depth.above), thinnest));
  std::set<int> found;
  for (Index step = -reach; step <= reach; ++step) {
    Index3 at = ranks.coordinates(rank);
    at[axis] = modulo(at[axis] + step, parts);
    found.insert(static_cast<int>(box_of(ranks.parts).offset(at)));
  }
  return found;
}

/// Calls `visit(owner, guard, owned, planes)` for each run of a rank's guard planes. `guard` is the
/// first of them as that rank counts, and `owned` as its owner does.
template <class Visit>
void for_each_run(const Decomposition& ranks, int rank, int axis, const Box& reach, Visit visit) {
  const Box own = ranks.box(rank);
  for (auto [guard, end] :
       {std::pair(reach.lo[axis], Index{0}), {own.extent(axis), reach.hi[axis]}}) {
    while (guard < end) {
      Index3 node = own.lo;
      node[axis] = modulo(own.lo[axis] + guard, ranks.points[axis]);
      const int owner = ranks.owner(node);
      const Box there = ranks.box(owner);
      const Index planes = std::min(end - guard, there.hi[axis] - node[axis]);
      visit(owner, guard, node[axis] - there.lo[axis], planes);
      guard += planes;
    }
  }
}

/// Calls `visit(axis, partner, is_guard, box)` for a rank's guards, and for its own nodes that are
/// a partner's guards. Each axis includes the guards of those before it.
template <class Visit>
void for_each_piece(const Decomposition& ranks, int rank, const std::array<Depth, 3>& depths,
                    Visit visit) {
  const Box reach = guarded(ranks, rank, depths);
  Box section = box_of(ranks.box(rank).extents());
  for (int axis = 0; axis < 3; ++axis) {
    for (const int holder : ranks_in_reach(ranks, rank, axis, depths[axis])) {
      for_each_run(ranks, holder, axis, guarded(ranks, holder, depths),
                   [&](int owner, Index guard, Index owned, Index planes) {
                     if (holder == rank)
                       visit(axis, owner, true, section.with(axis, guard, guard + planes));
                     if (owner == rank)
                       visit(axis, holder, false, section.with(axis, owned, owned + planes));
                   });
    }
    section = section.with(axis, reach.lo[axis], reach.hi[axis]);
  }
}

Index nodes_in(const std::vector<Box>& boxes) {
  Index count = 0;
  for (const Box& box : boxes) count += box.size();
  return count;
}

}  // namespace

// The stencil of ndfx is a node wider along x, and a window's wall looks one more node back.
std::array<Depth, 3> field_depths(const Config& config) {
  const Depth plain{1, (config.order + 1) / 2 + 1};
  const Index wider = config.ndfx ? 1 : 0;
  return {Depth{plain.below + wider + (config.window_start ? 1 : 0), plain.above + wider}, plain,
          plain};
}

std::array<Depth, 3> source_depths(const Config& config) {
  std::array<Depth, 3> depths;
  for (int axis = 0; axis < 3; ++axis)
    depths[axis].below = depths[axis].above = guard_cells(config.order) + config.filter[axis];
  return depths;
}

Box guarded(const Decomposition& ranks, int rank, const std::array<Depth, 3>& depths) {
  Box box = box_of(ranks.box(rank).extents());
  for (int axis = 0; axis < 3; ++axis)
    box = box.with(axis, -depths[axis].below, depths[axis].end(box.hi[axis], ranks.points[axis]));
  return box;
}

std::array<std::vector<Index>, 3> guard_messages(const Decomposition& ranks, int rank,
                                                 const std::array<Depth, 3>& depths, bool folding) {
  std::map<std::pair<int, int>, Index> nodes;
  for_each_piece(ranks, rank, depths, [&](int axis, int partner, bool is_guard, const Box& box) {
    if (partner != rank && is_guard == folding) nodes[{axis, partner}] += box.size();
  });
  std::array<std::vector<Index>, 3> messages;
  for (const auto& [link, count] : nodes) messages[link.first].push_back(count);
  return messages;
}

template <class T>
Guards<T>::Guards(const Comm& comm, const Decomposition& ranks, const std::array<Depth, 3>& depths,
                  const Box& stored, Index width)
    : stored_(stored), width_(width), exchange_(comm, sizeof(T)) {
  for_each_piece(ranks, comm.rank(), depths,
                 [&](int axis, int partner, bool is_guard, const Box& box) {
                   Link& link = links_[axis][partner];
                   (is_guard ? link.guards : link.owned).push_back(box);
                 });
}

template <class T>
void Guards<T>::fill(std::span<T* const> arrays) {
  for (int axis = 0; axis < 3; ++axis) sweep(axis, false, arrays);
}

template <class T>
void Guards<T>::fold(std::span<T* const> arrays) {
  for (int axis = 2; axis >= 0; --axis) sweep(axis, true, arrays);
}

/// Calls `task(array, box, link, place in the message)`, with x counted in numbers and not in
/// nodes. Boxes may overlap, so they take turns.
template <class T>
template <class Task>
void Guards<T>::for_each_box(int axis, std::vector<Box> Link::* boxes, std::span<T* const> arrays,
                             Task task) const {
  const Index row = stored_.extent(0) * width_;
  std::size_t number = 0;
  for (const auto& [partner, link] : links_[axis]) {
    Index place = 0;
    for (T* const array : arrays) {
      const GridSpan<T> span{array + stored_.offset({0, 0, 0}) * width_, row,
                             row * stored_.extent(1)};
      for (const Box& box : link.*boxes) {
        task(span, box.with(0, box.lo[0] * width_, box.hi[0] * width_), number, place);
        place += box.size() * width_;
      }
    }
    ++number;
  }
}

template <class T>
void Guards<T>::sweep(int axis, bool folding, std::span<T* const> arrays) {
  const Region region("guards", Region::Kind::communication);
  const auto from = folding ? &Link::guards : &Link::owned;
  const auto to = folding ? &Link::owned : &Link::guards;
  const Index numbers = width_ * std::ssize(arrays);
  std::vector<Exchange::Link> messages;
  for (const auto& [partner, link] : links_[axis])
    messages.push_back({partner, tags::guards, tags::guards, nodes_in(link.*from) * numbers,
                        nodes_in(link.*to) * numbers});
  exchange_.plan(std::move(messages));
  exchange_.start(region, [&] {
    for_each_box(axis, from, arrays,
                 [&](const GridSpan<T>& array, const Box& box, std::size_t link, Index place) {
                   pack_box(array, box, exchange_.outgoing<T>(link) + place);
                 });
  });
  exchange_.finish();
  for_each_box(axis, to, arrays,
               [&](const GridSpan<T>& array, const Box& box, std::size_t link, Index place) {
                 (folding ? add_to_box<T> : unpack_box<T>)(array, box,
                                                           exchange_.incoming<T>(link) + place);
               });
}

template class Guards<float>;
template class Guards<double>;

}  // namespace ridgepoint::pic

#include "common/parallel/halo_exchange.hpp"

#include <algorithm>

#include "common/instrument/region.hpp"
#include "common/parallel/packing.hpp"

namespace ridgepoint {
namespace {

constexpr Box directions{{-1, -1, -1}, {2, 2, 2}};

/// The layers on one side of a subdomain: just inside it, or just outside.
Box layers(const Index3& extents, const Index3& direction, const Index3& depth, bool outside) {
  Box box = box_of(extents);
  for (int axis = 0; axis < 3; ++axis) {
    if (direction[axis] == 0) continue;
    const Index face = direction[axis] < 0 ? 0 : extents[axis];
    const bool below_face = (direction[axis] < 0) == outside;
    box = below_face ? box.with(axis, face - depth[axis], face)
                     : box.with(axis, face, face + depth[axis]);
  }
  return box;
}

void check_depth(const Decomposition& decomposition, const Index3& depth) {
  for (int axis = 0; axis < 3; ++axis) {
    const bool exchanged = decomposition.parts[axis] > 1 || decomposition.periodic[axis];
    const Index thinnest = decomposition.smallest()[axis];
    if (exchanged && depth[axis] > thinnest) {
      throw failure(
          "a halo of {} points cannot be filled from subdomains only {} points thick in {}; use "
          "fewer ranks along that axis",
          depth[axis], thinnest, axis_names[axis]);
    }
  }
}

/// Calls `visit(direction, neighbour)`.
template <class Visit>
void for_each_neighbour(const Decomposition& decomposition, int rank, HaloShape shape,
                        Visit visit) {
  for_each_point(directions, [&](const Index3& direction) {
    const auto axes_crossed = 3 - std::ranges::count(direction, 0);
    if (axes_crossed == 0 || (axes_crossed > 1 && shape == HaloShape::faces)) return;
    if (const auto neighbour = decomposition.neighbour(rank, direction))
      visit(direction, *neighbour);
  });
}

}  // namespace

std::vector<Index> halo_messages(const Decomposition& decomposition, int rank,
                                 std::span<const Index3> depths, HaloShape shape) {
  const Index3 extents = decomposition.box(rank).extents();
  std::vector<Index> messages;
  for_each_neighbour(decomposition, rank, shape, [&](const Index3& direction, int /*neighbour*/) {
    Index points = 0;
    for (const Index3& depth : depths) points += layers(extents, direction, depth, false).size();
    if (points > 0) messages.push_back(points);
  });
  return messages;
}

template <class T>
HaloExchange<T>::HaloExchange(const Comm& comm, const Decomposition& decomposition,
                              const std::vector<HaloField<T>>& fields, HaloShape shape)
    : exchange_(comm, sizeof(T)) {
  for (const auto& field : fields) check_depth(decomposition, field.depth);
  const Index3 extents = decomposition.box(comm.rank()).extents();
  std::vector<Exchange::Link> links;
  for_each_neighbour(
      decomposition, comm.rank(), shape, [&](const Index3& direction, int neighbour) {
        Index length = 0;
        for (const auto& [array, depth] : fields) {
          const Box edge = layers(extents, direction, depth, false);
          if (edge.empty()) continue;
          pieces_.push_back(
              {array, edge, layers(extents, direction, depth, true), links.size(), length});
          length += edge.size();
        }
        // The tag is the direction of travel: on a periodic grid one rank may lie on several sides.
        const auto there = static_cast<int>(directions.offset(direction));
        const auto back = static_cast<int>(directions.size()) - 1 - there;
        if (length > 0)
          links.push_back(
              {neighbour, tags::first_halo + there, tags::first_halo + back, length, length});
      });
  exchange_.plan(std::move(links));
}

template <class T>
void HaloExchange<T>::start() {
  if (pieces_.empty()) return;
  const Region halo("halo", Region::Kind::communication);
  const Region send("send");
  exchange_.start(send, [&] {
    for (const Piece& piece : pieces_)
      pack_box(piece.array, piece.edge, exchange_.outgoing<T>(piece.link) + piece.offset);
  });
}

template <class T>
void HaloExchange<T>::finish() {
  if (pieces_.empty()) return;
  const Region halo("halo", Region::Kind::communication);
  exchange_.finish();
  const Region unpack("unpack");
  for (const Piece& piece : pieces_)
    unpack_box(piece.array, piece.halo, exchange_.incoming<T>(piece.link) + piece.offset);
}

template class HaloExchange<float>;
template class HaloExchange<double>;

}  // namespace ridgepoint

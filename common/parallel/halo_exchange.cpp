#include "common/parallel/halo_exchange.hpp"

#include <algorithm>

#include "common/instrument/region.hpp"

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
    const Index thinnest = decomposition.points[axis] / decomposition.parts[axis];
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

/// Copies a box of an array to a dense one, or back. A thread of a GPU takes one point, and a
/// thread of a CPU a whole row.
template <class T, bool packs>
struct PackKernel {
  GridSpan<T> array;
  Box box;
  T* dense;

  KOKKOS_FUNCTION void operator()(Index n) const {
    const Index length = is_gpu_build ? 1 : box.extent(0);
    T* const run = &array(is_gpu_build ? box.point(n)
                                       : Index3{box.lo[0], box.lo[1] + n % box.extent(1),
                                                box.lo[2] + n / box.extent(1)});
    for (Index i = 0; i < length; ++i) {
      if constexpr (packs) {
        dense[n * length + i] = run[i];
      } else {
        run[i] = dense[n * length + i];
      }
    }
  }

  void launch() const {
    Kokkos::parallel_for(packs ? "pack" : "unpack",
                         DeviceRange(0, box.size() / (is_gpu_build ? 1 : box.extent(0))), *this);
  }
};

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
HaloExchange<T>::Message::Message(Index length)
    : packed(device_view<T>("halo", length)),
      staged(messages_are_staged() ? mirror_of(packed) : HostView<T>()) {}

template <class T>
std::span<std::byte> HaloExchange<T>::Message::bytes() const {
  return std::as_writable_bytes(
      std::span(messages_are_staged() ? staged.data() : packed.data(), packed.size()));
}

template <class T>
HaloExchange<T>::HaloExchange(const Comm& comm, const Decomposition& decomposition,
                              const std::vector<HaloField<T>>& fields, HaloShape shape)
    : requests_(comm) {
  for (const auto& field : fields) check_depth(decomposition, field.depth);
  const Index3 extents = decomposition.box(comm.rank()).extents();
  for_each_neighbour(
      decomposition, comm.rank(), shape, [&](const Index3& direction, int neighbour) {
        // The tag is the direction of travel: on a periodic grid one rank may lie on several sides.
        const auto tag = static_cast<int>(directions.offset(direction));
        Link link{neighbour, tag, static_cast<int>(directions.size()) - 1 - tag, {}, {}, {}};
        Index length = 0;
        for (const auto& [array, depth] : fields) {
          const Box edge = layers(extents, direction, depth, false);
          if (edge.empty()) continue;
          link.pieces.push_back({array, edge, layers(extents, direction, depth, true), length});
          length += edge.size();
        }
        if (length == 0) return;
        link.outgoing = Message(length);
        link.incoming = Message(length);
        links_.push_back(std::move(link));
      });
}

template <class T>
void HaloExchange<T>::start() {
  if (links_.empty()) return;
  const Region halo("halo");
  const Region send("send");
  for (const Link& link : links_)
    requests_.receive(link.incoming.bytes(), link.rank, link.receive_tag);
  for (const Link& link : links_) {
    const Message& message = link.outgoing;
    for (const Piece& piece : link.pieces)
      PackKernel<T, true>{piece.array, piece.edge, message.packed.data() + piece.offset}.launch();
    if (messages_are_staged()) Kokkos::deep_copy(message.staged, message.packed);
    Kokkos::fence();
    requests_.send(message.bytes(), link.rank, link.send_tag, send);
  }
}

template <class T>
void HaloExchange<T>::finish() {
  if (links_.empty()) return;
  const Region halo("halo");
  requests_.wait();
  const Region unpack("unpack");
  for (const Link& link : links_) {
    const Message& message = link.incoming;
    if (messages_are_staged()) Kokkos::deep_copy(message.packed, message.staged);
    for (const Piece& piece : link.pieces)
      PackKernel<T, false>{piece.array, piece.halo, message.packed.data() + piece.offset}.launch();
  }
  Kokkos::fence();
}

template class HaloExchange<float>;
template class HaloExchange<double>;

}  // namespace ridgepoint

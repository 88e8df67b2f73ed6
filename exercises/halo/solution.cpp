// One message for each face, with only what the stencil reads there. All are in flight together,
// while the points that need none of them are updated.
#include <vector>

#include "exercises/halo/task.hpp"

namespace ridgepoint::exercise {
namespace {

Box edge(const Rank& rank, Face face) {
  const Index end = face.high ? rank.own.hi[face.axis] : rank.depth;
  return rank.own.with(face.axis, end - rank.depth, end);
}

Box halo(const Rank& rank, Face face) {
  const Index begin = face.high ? rank.own.hi[face.axis] : -rank.depth;
  return rank.own.with(face.axis, begin, begin + rank.depth);
}

/// The divergence differentiates each component along its own axis only.
const GridSpan<float>& crossing(const Rank& rank, Face face) {
  return rank.updates_velocity ? rank.pressure : rank.velocity[face.axis];
}

/// The points that read no neighbour's.
Box interior(const Rank& rank) {
  Box box = rank.own;
  for (const Face face : all_faces) {
    if (!rank.has_neighbour(face)) continue;
    const Index unit = face.axis == 0 ? rank.lanes : 1;
    if (face.high) {
      box.hi[face.axis] = round_down(rank.own.hi[face.axis] - rank.depth, unit);
    } else {
      box.lo[face.axis] = round_up(rank.depth, unit);
    }
  }
  return box;
}

/// They are kept, because fresh memory costs a page fault for every 4 KiB.
struct Buffers {
  std::vector<float> outgoing, incoming;
};
std::array<Buffers, all_faces.size()> buffers;

template <class Visit>
void for_each_neighbour(const Rank& rank, Visit visit) {
  for (std::size_t n = 0; n < all_faces.size(); ++n) {
    if (rank.has_neighbour(all_faces[n])) visit(all_faces[n], buffers[n]);
  }
}

}  // namespace

void half_step(Rank& rank) {
  for_each_neighbour(rank, [&](Face face, Buffers& both) {
    both.incoming.resize(halo(rank, face).size());
    both.outgoing.resize(both.incoming.size());
    rank.receive(face, both.incoming);
    crossing(rank, face).pack(edge(rank, face), both.outgoing);
    rank.send(face, both.outgoing);
  });
  rank.update(interior(rank));
  rank.wait();
  for_each_neighbour(rank, [&](Face face, const Buffers& both) {
    crossing(rank, face).unpack(halo(rank, face), both.incoming);
  });
  for_each_shell_box(rank.own, interior(rank), [&](const Box& box) { rank.update(box); });
}

}  // namespace ridgepoint::exercise

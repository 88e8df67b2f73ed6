#include <vector>

#include "exercises/halo/task.hpp"

namespace ridgepoint::exercise {
namespace {

/// The layers just inside a face, which the neighbour needs.
Box edge(const Rank& rank, Face face) {
  const Index end = face.high ? rank.own.hi[face.axis] : rank.depth;
  return rank.own.with(face.axis, end - rank.depth, end);
}

/// The layers just outside it, which the neighbour has.
Box halo(const Rank& rank, Face face) {
  const Index begin = face.high ? rank.own.hi[face.axis] : -rank.depth;
  return rank.own.with(face.axis, begin, begin + rank.depth);
}

void exchange(Rank& rank, const GridSpan<float>& array) {
  for (const Face face : all_faces) {
    if (!rank.has_neighbour(face)) continue;
    std::vector<float> outgoing(edge(rank, face).size());
    std::vector<float> incoming(outgoing.size());
    array.pack(edge(rank, face), outgoing);
    rank.send(face, outgoing);
    rank.receive(face, incoming);
    rank.wait();
    array.unpack(halo(rank, face), incoming);
  }
}

}  // namespace

void half_step(Rank& rank) {
  if (rank.updates_velocity) {
    exchange(rank, rank.pressure);
  } else {
    for (const GridSpan<float>& component : rank.velocity) exchange(rank, component);
  }
  rank.update(rank.own);
}

}  // namespace ridgepoint::exercise

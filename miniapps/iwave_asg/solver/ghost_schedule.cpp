#include "miniapps/iwave_asg/solver/ghost_schedule.hpp"

namespace ridgepoint::iwave {
namespace {

bool marches_downward(const Decomposition& decomposition, int rank) {
  return decomposition.coordinates(rank)[2] % 2 == 1;
}

/// The planes from `begin` to `end`, counted in the order of the sweep.
Box in_sweep_order(const Box& whole, bool downward, Index begin, Index end) {
  const Index planes = whole.hi[2];
  return downward ? whole.clipped(2, planes - end, planes - begin) : whole.clipped(2, begin, end);
}

Index planes_of_first_half(Index planes, Index radius) {
  return round_up(std::max((planes - radius) / 2, 2 * radius), planes_at_once);
}

/// The part of a message that begins at `corner`, if the whole holds `box`.
template <class Item>
GridSpan<Item> part_of(Item* message, const Box& box, const Index3& corner) {
  return {message + box.offset(corner), box.extent(0), box.extent(0) * box.extent(1)};
}

}  // namespace

std::array<std::vector<GhostFace>, 2> ghost_faces(const Decomposition& decomposition, int rank,
                                                  Index radius, Index lanes) {
  const Box whole = box_of(decomposition.box(rank).extents());
  const bool downward = marches_downward(decomposition, rank);
  const Index depth = ghost_zone_depth(radius);
  const Index middle = planes_of_first_half(whole.hi[2], radius);
  std::array<std::vector<GhostFace>, 2> faces;
  for (int axis = 0; axis < 3; ++axis) {
    for (const bool high : {false, true}) {
      Index3 direction{};
      direction[axis] = high ? 1 : -1;
      const auto neighbour = decomposition.neighbour(rank, direction);
      if (!neighbour) continue;
      const Index face = high ? whole.hi[axis] : 0;
      // At a face that the sweep starts from, the ghosts go with its first block. At the opposite
      // face they go with the first block whose stencil reaches past it.
      const bool comes_first = high == (axis == 2 && downward);
      const Index reach = comes_first ? 1 : radius;
      for (int half = 0; half < 2; ++half) {
        if (axis == 2 && comes_first != (half == 0)) continue;
        Box part = in_sweep_order(whole, downward, half * middle, half == 0 ? middle : whole.hi[2]);
        part.hi[0] = round_up(part.hi[0], lanes);
        const Box below = part.with(axis, face - depth, face);
        const Box above = part.with(axis, face, face + depth);
        faces[half].push_back({*neighbour, axis, high ? below : above, high ? above : below,
                               high ? face - reach : reach - 1});
      }
    }
  }
  return faces;
}

template <class Real>
GhostSchedule<Real>::GhostSchedule(const Comm& comm, const Decomposition& decomposition,
                                   Physics<Real> physics, const Tiles& tiles)
    : comm_(comm),
      decomposition_(decomposition),
      physics_(std::move(physics)),
      tiles_(tiles),
      whole_(box_of(decomposition.box(comm.rank()).extents())),
      downward_(marches_downward(decomposition, comm.rank())),
      faces_(ghost_faces(decomposition, comm.rank(), physics_.radius, simd::native_lanes<Real>)),
      exchanges_{Exchange(comm, sizeof(Real)), Exchange(comm, sizeof(Real))} {
  for (int half = 0; half < 2; ++half) {
    const int tag = tags::first_ghost_zone + half;
    std::vector<Exchange::Link> links;
    for (const GhostFace& face : faces_[half])
      links.push_back({face.neighbour, tag, tag, face.edge.size(), face.zone.size()});
    exchanges_[half].plan(std::move(links));
  }
}

/// After an error the neighbours may never answer, and the job is ending anyway.
template <class Real>
GhostSchedule<Real>::~GhostSchedule() {
  if (std::uncaught_exceptions() > 0) return;
  for (Exchange& exchange : exchanges_) exchange.finish();
}

template <class Real>
void GhostSchedule<Real>::refill() {
  for (Exchange& exchange : exchanges_) exchange.finish();
  HaloExchange<Real> kept(comm_, decomposition_, physics_.kept_in_ghost_zones);
  kept.start();
  kept.finish();
  pack(whole_);
  for (int half = 0; half < 2; ++half) send(half);
}

// The pressure trails the velocity, so a few planes need the second half's messages before the
// first half's are complete.
template <class Real>
void GhostSchedule<Real>::step() {
  const Index planes = whole_.hi[2];
  const Index middle = planes_of_first_half(planes, physics_.radius);
  const Index past = std::min(middle + round_up(physics_.radius, planes_at_once), planes - 1);
  receive(0);
  sweep(0, middle);
  receive(1);
  sweep(middle, past);
  send(0);
  sweep(past, planes);
  send(1);
}

/// The velocity on those planes, and the pressure as far as that allows.
template <class Real>
void GhostSchedule<Real>::sweep(Index begin, Index end) {
  const Index lag = physics_.radius;
  const std::array boxes{
      in_sweep_order(whole_, downward_, begin, end),
      in_sweep_order(whole_, downward_, begin - lag, end < whole_.hi[2] ? end - lag : end)};
  const auto finished = [&](Index stage, const Box& block) {
    physics_.finished(stage, block);
    if (stage == 0) update_ghosts_of(block, /*after_block=*/true);
    if (stage == 1) pack(block);
    if (std::this_thread::get_id() != mpi_thread_) return;
    for (Exchange& exchange : exchanges_) exchange.progress();
  };
  const Sweep task{Half::velocity,
                   boxes,
                   tiles_,
                   finished,
                   [&](const Box& block) { update_ghosts_of(block, /*after_block=*/false); },
                   downward_ ? Heading::downward : Heading::upward};
  const Region region("fused");
  region.declare(physics_.work(task));
  physics_.update(task);
}

template <class Real>
void GhostSchedule<Real>::update_ghosts_of(const Box& block, bool after_block) const {
  for (int half = 0; half < 2; ++half) {
    for (std::size_t n = 0; n < faces_[half].size(); ++n) {
      const auto& [neighbour, axis, edge, zone, trigger] = faces_[half][n];
      if (trigger < block.lo[axis] || trigger >= block.hi[axis]) continue;
      const Box part = intersect(zone, block.with(axis, zone.lo[axis], zone.hi[axis]));
      if (part.empty()) continue;
      physics_.update_ghosts({axis, part,
                              part_of(exchanges_[half].template incoming<Real>(n), zone, part.lo),
                              after_block});
    }
  }
}

template <class Real>
void GhostSchedule<Real>::pack(const Box& block) const {
  for (int half = 0; half < 2; ++half) {
    for (std::size_t n = 0; n < faces_[half].size(); ++n) {
      const Box& edge = faces_[half][n].edge;
      const Box part =
          intersect(edge, block.with(0, 0, round_up(block.hi[0], simd::native_lanes<Real>)));
      if (part.empty()) continue;
      physics_.pack_edge(faces_[half][n].axis, part,
                         part_of(exchanges_[half].template outgoing<Real>(n), edge, part.lo));
    }
  }
}

template <class Real>
void GhostSchedule<Real>::send(int half) {
  const Region halo("halo", Region::Kind::communication);
  const Region region("send");
  exchanges_[half].start(region, [] {});
}

template <class Real>
void GhostSchedule<Real>::receive(int half) {
  const Region halo("halo", Region::Kind::communication);
  exchanges_[half].finish();
}

template class GhostSchedule<float>;
template class GhostSchedule<double>;

}  // namespace ridgepoint::iwave

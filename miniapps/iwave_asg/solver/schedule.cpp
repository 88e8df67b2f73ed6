#include "miniapps/iwave_asg/solver/schedule.hpp"

#include "common/simd/width.hpp"

namespace ridgepoint::iwave {
namespace {

template <class Real>
HaloExchange<Real> halos_for(Half half, const Comm& comm, const Decomposition& decomposition,
                             const Physics<Real>& physics) {
  const std::vector<Index3> depths = physics.equation.halo_depths(half, physics.radius);
  std::vector<HaloField<Real>> fields;
  for (const std::size_t n : physics.equation.read_by(half))
    fields.push_back({physics.arrays[n], depths[fields.size()]});
  return {comm, decomposition, fields};
}

}  // namespace

template <class Real>
Schedule<Real>::Schedule(const Comm& comm, const Decomposition& decomposition,
                         Physics<Real> physics, const Tiles& tiles, bool overlap)
    : physics_(std::move(physics)),
      tiles_(tiles),
      overlap_(overlap),
      parts_(decomposition.parts),
      place_(decomposition.coordinates(comm.rank())),
      whole_(box_of(decomposition.box(comm.rank()).extents())),
      halos_{halos_for(Half::velocity, comm, decomposition, physics_),
             halos_for(Half::pressure, comm, decomposition, physics_)} {}

// One sweep takes the interior through all the stages. It shrinks with each, as it runs out of
// data from the neighbours. What it leaves near their faces is then completed stage by stage.
template <class Real>
void Schedule<Real>::run(Index first, Index count) {
  std::vector<Box> boxes(count);
  for (Index n = 0; n < count; ++n) boxes[n] = interior(overlap_ ? n + 1 : n);

  halos(first).start();
  if (!overlap_) halos(first).finish();
  sweep(first, boxes);
  if (overlap_) {
    halos(first).finish();
    sweep_shell(first, whole_, boxes[0]);
  }
  for (Index n = 1; n < count; ++n) complete_stage(first + n, boxes[n]);
}

template <class Real>
void Schedule<Real>::complete_stage(Index stage, const Box& done) {
  halos(stage).start();
  if (overlap_) sweep_shell(stage, interior(1), done);
  halos(stage).finish();
  sweep_shell(stage, whole_, overlap_ ? interior(1) : done);
}

template <class Real>
void Schedule<Real>::sweep(Index first, std::span<const Box> boxes) {
  if (boxes[0].empty()) return;
  const Sweep task{half_after(Half::velocity, first), boxes, tiles_,
                   [&](Index stage, const Box& block) {
                     physics_.finished(first + stage, block);
                     if (std::this_thread::get_id() == mpi_thread_) halos(first + stage).progress();
                   }};
  const Region region(task.stages() > 1 ? "fused" : physics_.equation.halves[first % 2]);
  region.declare(physics_.work(task));
  physics_.update(task);
}

template <class Real>
void Schedule<Real>::sweep_shell(Index stage, const Box& outer, const Box& inner) {
  if (outer == inner) return;
  const Region region("rim");
  for_each_shell_box(outer, inner, [&](const Box& box) { sweep(stage, {&box, 1}); });
}

/// The points that can take so many stages with no word from a neighbour. In x the box keeps to
/// whole vectors.
template <class Real>
Box Schedule<Real>::interior(Index stages) const {
  Box box = whole_;
  for (int axis = 0; axis < 3 && stages > 0; ++axis) {
    const Index unit = axis == 0 ? simd::native_lanes<Real> : 1;
    const Index depth = stages * round_up(physics_.radius, unit);
    if (place_[axis] > 0) box.lo[axis] = depth;
    if (place_[axis] < parts_[axis] - 1)
      box.hi[axis] = round_down(std::max<Index>(box.hi[axis] - depth, 0), unit);
  }
  return box;
}

template class Schedule<float>;
template class Schedule<double>;

}  // namespace ridgepoint::iwave

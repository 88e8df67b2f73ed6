// What a half step needs from the neighbours, and where it can work without them.
#pragma once

#include "common/parallel/halo_exchange.hpp"
#include "miniapps/iwave_asg/kernels/wavefield.hpp"
#include "miniapps/iwave_asg/setup/problem.hpp"

namespace ridgepoint::iwave {

/// Velocity reads pressure across all faces. Pressure reads each velocity component only along
/// its own axis, so each crosses only one pair of faces.
inline std::vector<Index3> halo_depths(Half half, Index r) {
  if (half == Half::velocity) return {{r, r, r}};
  return {{r, 0, 0}, {0, r, 0}, {0, 0, r}};
}

template <class Real>
HaloExchange<Real> halos_for(Half half, const Problem& problem, const Wavefield<Real>& w) {
  std::vector<HaloField<Real>> fields;
  for (const Index3& depth : halo_depths(half, w.radius))
    fields.push_back(
        {(half == Half::velocity ? w.pressure : w.velocity[fields.size()]).span(), depth});
  return {problem.comm, problem.decomposition, fields};
}

/// The points, in the rank's own indices, that can take `stages` half steps with no word from a
/// neighbour. In x the box keeps to whole vectors of `lanes`.
inline Box interior(const Problem& problem, Index stages, Index lanes) {
  const Decomposition& decomposition = problem.decomposition;
  const Index3 at = decomposition.coordinates(problem.comm.rank());
  Box box = box_of(problem.subdomain().extents());
  for (int axis = 0; axis < 3 && stages > 0; ++axis) {
    const Index unit = axis == 0 ? lanes : 1;
    const Index depth = stages * round_up(problem.config.radius, unit);
    if (at[axis] > 0) box.lo[axis] = depth;
    if (at[axis] < decomposition.parts[axis] - 1) {
      box.hi[axis] = round_down(std::max<Index>(box.hi[axis] - depth, 0), unit);
    }
  }
  return box;
}

}  // namespace ridgepoint::iwave

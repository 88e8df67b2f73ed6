#include "miniapps/iwave_asg/kernels/system/point.hpp"
#include "miniapps/iwave_asg/kernels/system/sweeps.hpp"

namespace ridgepoint::iwave {

template <class Real>
void sweep_by_points(const System<Real>& system, const Sweep& sweep) {
  for (const Update<Real>& update : system.updates(sweep.first)) {
    parallel_points(
        "reference", sweep.boxes[0],
        KOKKOS_LAMBDA(Index i, Index j, Index k) { update_point(update, {i, j, k}); });
  }
  sweep.finished(0, sweep.boxes[0]);
}

template void sweep_by_points(const System<float>&, const Sweep&);
template void sweep_by_points(const System<double>&, const Sweep&);

}  // namespace ridgepoint::iwave

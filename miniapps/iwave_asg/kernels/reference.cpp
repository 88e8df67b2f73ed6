// reference: one parallel loop over all points for each half step. It has no host-only code.
#include "miniapps/iwave_asg/kernels/point_update.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"

namespace ridgepoint::iwave {
namespace {

template <int radius, Half half, class Real>
void half_step(const Wavefield<Real>& w, const Box& box) {
  parallel_points(
      "reference", box,
      KOKKOS_LAMBDA(Index i, Index j, Index k) { update_point<radius, half>(w, i, j, k); });
}

const bool registered = register_variant(
    {.name = "reference",
     .description = "updates all grid points in plain loops; the baseline for the other variants",
     .rung = 0,
     .on_device = true,
     .system = {sweep_by_points<float>, sweep_by_points<double>}},
    [](const auto& w, const Sweep& sweep) {
      const Box& box = sweep.boxes[0];
      specialise(w.radius, sweep.first,
                 [&]<int radius, Half half> { half_step<radius, half>(w, box); });
      sweep.finished(0, box);
    });

}  // namespace
}  // namespace ridgepoint::iwave

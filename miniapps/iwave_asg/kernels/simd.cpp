// simd: the tiled loop is bound by its scalar loads and arithmetic, and the compiler will not
// vectorise past its tests for the layers. Here a row is walked in explicit packs.
#include "miniapps/iwave_asg/kernels/axis_update.hpp"
#include "miniapps/iwave_asg/kernels/block_kernels.hpp"
#include "miniapps/iwave_asg/kernels/schedules.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"

namespace ridgepoint::iwave {
namespace {

template <int radius, Half half, class Real>
[[gnu::noinline]] void update_row(const Wavefield<Real>& w, Index begin, Index end, Index j,
                                  Index k) {
  const AxisUpdate<radius, half, 2, 1, Real> along_z(w, j, k);
  const AxisUpdate<radius, half, 1, 1, Real> along_y(w, j, k);
  const AxisUpdate<radius, half, 0, 1, Real> along_x(w, j, k);
  for (Index i = begin; i < end; i += simd::native_lanes<Real>) {
    along_z(i);
    along_y(i);
    along_x(i);
  }
}

const bool registered = register_variant(
    {.name = "simd", .description = "explicit SIMD along x", .rung = 2},
    [](const auto& w, const Sweep& sweep) {
      in_tiles(sweep, [&](Half half, const Box& block) { update_by_rows(w, half, block); });
    });

}  // namespace

template <class Real>
void update_by_rows(const Wavefield<Real>& w, Half which, const Box& block) {
  specialise(w.radius, which, [&]<int radius, Half half> {
    for (Index k = block.lo[2]; k < block.hi[2]; ++k) {
      for (Index j = block.lo[1]; j < block.hi[1]; ++j) {
        update_row<radius, half>(w, block.lo[0], block.hi[0], j, k);
      }
    }
  });
  if (which == Half::velocity) clear_overhang(w, block);
}

template void update_by_rows(const Wavefield<float>&, Half, const Box&);
template void update_by_rows(const Wavefield<double>&, Half, const Box&);

}  // namespace ridgepoint::iwave

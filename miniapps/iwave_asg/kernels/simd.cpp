// simd: the tiled loop is bound by its scalar loads and arithmetic, and the compiler will not
// vectorise past its tests for the layers. Here a row is walked in explicit packs.
#include "miniapps/iwave_asg/kernels/pass.hpp"
#include "miniapps/iwave_asg/kernels/schedules.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"

namespace ridgepoint::iwave {
namespace {

template <class Real>
void update_by_rows(const Wavefield<Real>& w, Half which, const Box& block) {
  specialise(w.radius, which, [&]<int radius, Half half> {
    for (Index k = block.lo[2]; k < block.hi[2]; ++k) {
      Pass<radius, half, Axes::zyx, 1, Prefetch::no, Real>::run(w, block.with(2, k, k + 1));
    }
  });
  if (which == Half::velocity) clear_overhang(w, block);
}

const bool registered = register_variant(
    {.name = "simd",
     .description = "vectorises the loop along x with explicit SIMD",
     .rung = 2,
     .loops = Loops::rows},
    [](const auto& w, const Sweep& sweep) {
      in_tiles(sweep, [&](Half half, const Box& block) { update_by_rows(w, half, block); });
    });

}  // namespace
}  // namespace ridgepoint::iwave

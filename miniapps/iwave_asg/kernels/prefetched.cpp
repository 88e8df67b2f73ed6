// prefetched: the unrolled passes start a dozen short streams with every row, and the hardware
// prefetcher picks each up too late. So each pack asks for its counterpart in the next row.
#include "miniapps/iwave_asg/kernels/prefetched.hpp"

#include "miniapps/iwave_asg/kernels/schedules.hpp"
#include "miniapps/iwave_asg/kernels/unrolled_kernel.hpp"

namespace ridgepoint::iwave {

template <class Real>
void update_prefetched(const Wavefield<Real>& w, Half which, const Box& block,
                       const NextBlock<Real>& next) {
  update_unrolled<Prefetch::yes>(w, which, block, next);
}

template void update_prefetched(const Wavefield<float>&, Half, const Box&, const NextBlock<float>&);
template void update_prefetched(const Wavefield<double>&, Half, const Box&,
                                const NextBlock<double>&);

namespace {

const bool registered = register_variant(
    {.name = "prefetched",
     .description = "adds software prefetch of the next rows of the grid",
     .rung = 4,
     .tiles = {.rows = 64, .planes = 64},
     .loops = Loops::prefetched_passes},
    [](const auto& w, const Sweep& sweep) {
      in_tiles(sweep, [&](Half half, const Box& block) { update_prefetched(w, half, block); });
    });

}  // namespace
}  // namespace ridgepoint::iwave

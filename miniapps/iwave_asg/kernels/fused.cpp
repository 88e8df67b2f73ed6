// fused: separate half steps move 14 values a point to and from memory. With pressure trailing
// velocity by a few planes, it finds the fields in the cache, and 10 values are left.
//
// wavefront: that is still the limit at low order, or with many cores. The same sweep then takes
// several steps at once, each trailing the one before, and those 10 values serve for all of them.
#include "miniapps/iwave_asg/kernels/ghost_zone.hpp"
#include "miniapps/iwave_asg/kernels/prefetched.hpp"
#include "miniapps/iwave_asg/kernels/schedules.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"

namespace ridgepoint::iwave {
namespace {

constexpr auto trailing_stages = [](const auto& w, const Sweep& sweep) {
  as_wavefront(sweep, {w.radius, w.radius, w.radius},
               [&](Index stage, const Box& block, Heading heading) {
                 update_prefetched(w, sweep.half(stage), block,
                                   share_of_next_block(w, sweep, stage, block, heading));
               });
};

constexpr std::tuple ghost_kernels{GhostKernels<float>{update_ghosts, pack_edge},
                                   GhostKernels<double>{update_ghosts, pack_edge}};

const bool fused = register_variant(
    {.name = "fused",
     .description = "updates the velocity and the pressure in one sweep over the grid",
     .rung = 5,
     .depth = Depth::step,
     .loops = Loops::prefetched_passes,
     .ghosts = ghost_kernels,
     .system = {sweep_by_packs<float>, sweep_by_packs<double>}},
    trailing_stages);

const bool wavefront = register_variant(
    {.name = "wavefront",
     .description = "advances several time steps in one sweep over the grid (temporal blocking)",
     .rung = 6,
     .depth = Depth::several_steps,
     .loops = Loops::prefetched_passes,
     .ghosts = ghost_kernels,
     .system = {sweep_by_packs<float>, sweep_by_packs<double>}},
    trailing_stages);

}  // namespace
}  // namespace ridgepoint::iwave

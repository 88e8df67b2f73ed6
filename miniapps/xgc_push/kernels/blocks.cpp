// The rungs above `reference`. Each changes one thing about the one before.
#include "miniapps/xgc_push/kernels/block.hpp"

namespace ridgepoint::xgc {
namespace {

const std::array registered{
    register_variant({.name = "simd",
                      .description = "blocks of particles in SIMD, gathered lane by lane",
                      .rung = 10,
                      .push = push_blocks<Layout::records, Finding::buckets>}),
    register_variant({.name = "packed",
                      .description = "a structure of arrays, and the fields read by whole records",
                      .rung = 20,
                      .push = push_blocks<Layout::packed, Finding::buckets>}),
    register_variant({.name = "sorted",
                      .description = "particles sorted by triangle, from the axis outwards",
                      .rung = 30,
                      .sorted = true,
                      .push = push_blocks<Layout::packed, Finding::buckets>}),
    register_variant({.name = "walked",
                      .description = "searches avoided: the last triangle, a walk, then buckets",
                      .rung = 40,
                      .sorted = true,
                      .push = push_blocks<Layout::packed, Finding::walk>}),
    register_variant({.name = "cached",
                      .description = "gathers avoided too: a foot keeps its triangle's values",
                      .rung = 50,
                      .sorted = true,
                      .push = push_blocks<Layout::packed, Finding::cached>})};

}  // namespace
}  // namespace ridgepoint::xgc

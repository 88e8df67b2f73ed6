// The plain loop: one point at a time, row after row, through Kokkos.
#include "common/parallel/kokkos.hpp"
#include "miniapps/stencil_idioms/kernels/all.hpp"
#include "miniapps/stencil_idioms/kernels/point.hpp"
#include "miniapps/stencil_idioms/kernels/variant.hpp"

namespace ridgepoint::idioms {
namespace {

struct Reference {
  template <class Idiom, int loop, class Real>
  static void kernel(const Arrays<Real>& arrays, const Box& box) {
    parallel_points(
        Idiom::traits.name, box, KOKKOS_LAMBDA(Index i, Index j, Index k) {
          AtPoint<Real> at{arrays, j * arrays.row_pitch + k * arrays.plane_pitch, i};
          Idiom::template update<loop>(at);
        });
  }
};

const bool registered = register_variant(
    {.name = "reference",
     .description = "updates all grid points in a plain loop; the baseline for the other variants",
     .rung = 0,
     .schedule = Schedule::whole,
     .on_device = true,
     .family = "Reference",
     .kernels = {look_up<Reference, Ladder::blocked, float>,
                 look_up<Reference, Ladder::blocked, double>}});

}  // namespace
}  // namespace ridgepoint::idioms

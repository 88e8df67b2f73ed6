// The plain code: no tiles, no order among the particles, and one at a time. Threads share the
// subdomain's grid, so they have to add to it atomically.
#include "common/parallel/loops.hpp"
#include "miniapps/pic_deposit/kernels/passes.hpp"

namespace ridgepoint::pic {
namespace {

template <bool shared>
struct KokkosLoop {
  template <class Body>
  static void for_each(const char* label, Index count, const Body& body) {
    parallel_range(label, count, body);
  }

  template <class T>
  KOKKOS_INLINE_FUNCTION static void add(T& sum, T value) {
    if constexpr (shared) {
      if (value != 0) add_atomically(&sum, value);
    } else {
      sum += value;
    }
  }
};

template <class T>
void reference(const Visit<T>& visit) {
  if (Kokkos::DefaultExecutionSpace().concurrency() > 1) return run_passes<KokkosLoop<true>>(visit);
  run_passes<KokkosLoop<false>>(visit);
}

const bool registered = register_variant(
    {.name = "reference",
     .description = "gathers, pushes and deposits one particle at a time, without tiles or SIMD",
     .rung = 0,
     .place = Place::either,
     .tiled = false,
     .vectorised = false,
     .scratch_bytes = handover_bytes,
     .in_single = reference<float>,
     .in_double = reference<double>});

}  // namespace
}  // namespace ridgepoint::pic

#include "common/parallel/packing.hpp"

#include "common/parallel/loops.hpp"

namespace ridgepoint {
namespace {

enum class Copy { pack, unpack, add };

template <Copy copy, class T, class Packed>
void copy_box(const char* label, const GridSpan<T>& array, const Box& box, Packed* message) {
  const Runs runs{box};
  parallel_range(
      label, runs.count(), KOKKOS_LAMBDA(Index run) {
        const Index length = runs.length();
        T* const values = &array(runs.first(run));
        Packed* const packed = message + run * length;
        for (Index i = 0; i < length; ++i) {
          if constexpr (copy == Copy::pack) packed[i] = values[i];
          if constexpr (copy == Copy::unpack) values[i] = packed[i];
          if constexpr (copy == Copy::add) values[i] += packed[i];
        }
      });
}

}  // namespace

template <class T>
void pack_box(const GridSpan<T>& array, const Box& box, T* message) {
  copy_box<Copy::pack>("pack", array, box, message);
}

template <class T>
void unpack_box(const GridSpan<T>& array, const Box& box, const T* message) {
  copy_box<Copy::unpack>("unpack", array, box, message);
}

template <class T>
void add_to_box(const GridSpan<T>& array, const Box& box, const T* message) {
  copy_box<Copy::add>("unpack", array, box, message);
}

template void pack_box(const GridSpan<float>&, const Box&, float*);
template void pack_box(const GridSpan<double>&, const Box&, double*);
template void unpack_box(const GridSpan<float>&, const Box&, const float*);
template void unpack_box(const GridSpan<double>&, const Box&, const double*);
template void add_to_box(const GridSpan<float>&, const Box&, const float*);
template void add_to_box(const GridSpan<double>&, const Box&, const double*);

}  // namespace ridgepoint

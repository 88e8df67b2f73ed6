#include "miniapps/pic_deposit/kernels/filter.hpp"

#include "common/parallel/loops.hpp"
#include "miniapps/pic_deposit/kernels/quad.hpp"

namespace ridgepoint::pic {

template <class T>
void filter_sources(const Grid<T>& sources, const Box& box, const Index3& passes) {
  const Index3 pitches{1, sources.lattice.row, sources.lattice.plane};
  for (int axis = 0; axis < 3; ++axis) {
    const Index pitch = pitches[axis] * source_width;
    const Index length = box.extent(axis);
    for (Index pass = 0; pass < passes[axis]; ++pass) {
      parallel_box(
          "filter", box.with(axis, box.lo[axis], box.lo[axis] + 1),
          KOKKOS_LAMBDA(const Index3& first) {
            T* node = sources[first];
            Quad<T> here = Quad<T>::load(node);
            Quad<T> behind = here;  // the sum of this node and the one before
            for (Index n = 1; n < length; ++n, node += pitch) {
              const Quad<T> next = Quad<T>::load(node + pitch);
              const Quad<T> ahead = here + next;
              (T(0.25) * (behind + ahead)).store(node);
              here = next, behind = ahead;
            }
            (T(0.25) * (behind + here)).store(node);
          });
    }
  }
}

template void filter_sources(const Grid<float>&, const Box&, const Index3&);
template void filter_sources(const Grid<double>&, const Box&, const Index3&);

}  // namespace ridgepoint::pic

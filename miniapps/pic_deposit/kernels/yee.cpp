#include "miniapps/pic_deposit/kernels/yee.hpp"

#include "common/parallel/loops.hpp"
#include "common/simd/scalar.hpp"

namespace ridgepoint::pic {
namespace {

/// Adds the curl of `from` to `to`, with differences to the nodes that are `next` away.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void add_curl(const T* from, const Index3& next,
                                          const Vector<T>& factor, T* to) {
  Vector<T> sum;
  for (int a = 0; a < 3; ++a) {
    const int b = (a + 1) % 3;
    const int c = (a + 2) % 3;
    sum[a] = mul_sub(factor[c], from[next[c] + b] - from[b],
                     mul_add(factor[b], from[next[b] + c] - from[c], to[a]));
  }
  for (int a = 0; a < 3; ++a) to[a] = sum[a];
}

template <class T>
Vector<T> scaled(const Point& values, double factor) {
  return {T(factor * values[0]), T(factor * values[1]), T(factor * values[2])};
}

Index3 steps(const Lattice& lattice, Index direction) {
  const Index width = direction * field_width;
  return {width, width * lattice.row, width * lattice.plane};
}

}  // namespace

template <class T>
void advance_magnetic(const Grid<T>& fields, const Box& box, const Point& courant) {
  const Vector<T> factor = scaled<T>(courant, -0.5);
  const Index3 next = steps(fields.lattice, 1);
  parallel_box(
      "magnetic", box, KOKKOS_LAMBDA(const Index3& at) {
        T* const node = fields.values + fields.lattice.node(at) * field_width;
        add_curl(node, next, factor, node + 3);
      });
}

template <class T>
void advance_electric(const Grid<T>& fields, const Grid<T>& sources, const Box& box,
                      const Point& courant, const Point& spacing) {
  const Vector<T> factor = scaled<T>(courant, -1);  // the differences run backwards
  const Vector<T> length = scaled<T>(spacing, 1);
  const Index3 next = steps(fields.lattice, -1);
  parallel_box(
      "electric", box, KOKKOS_LAMBDA(const Index3& at) {
        T* const node = fields.values + fields.lattice.node(at) * field_width;
        const T* const flow = sources.values + fields.lattice.node(at) * source_width;
        for (int a = 0; a < 3; ++a) node[a] = mul_sub(length[a], flow[a], node[a]);
        add_curl(node + 3, next, factor, node);
      });
}

template void advance_magnetic(const Grid<float>&, const Box&, const Point&);
template void advance_magnetic(const Grid<double>&, const Box&, const Point&);
template void advance_electric(const Grid<float>&, const Grid<float>&, const Box&, const Point&,
                               const Point&);
template void advance_electric(const Grid<double>&, const Grid<double>&, const Box&, const Point&,
                               const Point&);

}  // namespace ridgepoint::pic

// The fields at a particle, or at a pack of particles that share their home cell.
#pragma once

#include "miniapps/pic_deposit/kernels/boris.hpp"
#include "miniapps/pic_deposit/kernels/shape.hpp"

namespace ridgepoint::pic {

/// Each component is summed along x, then y, then z, with a shape of one order less where it is
/// staggered. That shape is just 1 at order 1, and is then not multiplied.
template <int order, class V, class T>
KOKKOS_FORCEINLINE_FUNCTION FieldsAtParticle<V> gather(const T* fields, const Lattice& lattice,
                                                       Index cell, const Vector<V>& offset) {
  const Vector<std::array<V, order + 1>> on_nodes{shape<order>(offset[0]), shape<order>(offset[1]),
                                                  shape<order>(offset[2])};
  const Vector<std::array<V, order>> between{
      shape<order - 1>(offset[0]), shape<order - 1>(offset[1]), shape<order - 1>(offset[2])};
  const auto touches = [](int c, int axis, int n) { return n < order || !staggered(c, axis); };
  const auto add = [&](int c, int axis, int n, const V& value, V& sum) {
    const V& weight = staggered(c, axis) ? between[axis][n] : on_nodes[axis][n];
    if (order == 1 && staggered(c, axis))
      sum = value;
    else
      sum = n == 0 ? weight * value : mul_add(weight, value, sum);
  };

  const T* const first = fields + (cell - order / 2 * lattice.step(1, 1, 1)) * field_width;
  FieldsAtParticle<V> gathered{};
  RIDGEPOINT_UNROLL(4)
  for (int k = 0; k <= order; ++k) {
    FieldsAtParticle<V> plane{};
    RIDGEPOINT_UNROLL(4)
    for (int j = 0; j <= order; ++j) {
      const T* const nodes = first + lattice.step(0, j, k) * field_width;
      RIDGEPOINT_UNROLL(6)
      for (int c = 0; c < field_components; ++c) {
        if (!touches(c, 1, j) || !touches(c, 2, k)) continue;
        V row{};
        RIDGEPOINT_UNROLL(4)
        for (int i = 0; i <= order; ++i) {
          if (touches(c, 0, i)) add(c, 0, i, V(nodes[i * field_width + c]), row);
        }
        add(c, 1, j, row, plane[c]);
      }
    }
    RIDGEPOINT_UNROLL(6)
    for (int c = 0; c < field_components; ++c) {
      if (touches(c, 2, k)) add(c, 2, k, plane[c], gathered[c]);
    }
  }
  return gathered;
}

}  // namespace ridgepoint::pic

// The accessor for a bundle of vectors, and the loop that walks a block with it.
#pragma once

#include "common/simd/bundle.hpp"
#include "miniapps/stencil_idioms/kernels/traits.hpp"

namespace ridgepoint::idioms {

struct Method {
  int in_x = 1;  ///< vectors that are updated together
  int in_y = 1;
  int in_z = 1;
  bool shuffled = false;
};

/// The compiler merges equal loads, so neighbouring vectors of a bundle share theirs.
template <class Real, Method method, int dimensions>
struct AtPacks {
  static constexpr int lanes = simd::native_lanes<Real>;
  using Pack = simd::Pack<Real>;
  static constexpr int count = method.in_x * method.in_y * method.in_z;
  using Value = simd::Bundle<Real, count>;

  const Arrays<Real>& arrays;
  const simd::Pitch<Real>& rows;
  const simd::Pitch<Real>& planes;
  Index offset;

  RIDGEPOINT_INLINE Value operator()(int array, int dx = 0, int dy = 0, int dz = 0) const {
    return Value::of([&](int n) RIDGEPOINT_INLINE_LAMBDA {
      const Real* const first = address(array, n, dy, dz);
      if (!method.shuffled || dx % lanes == 0 || std::abs(dx) > lanes)
        return Pack::load(first + dx);
      const Real* const low = dx < 0 ? first - lanes : first;
      return Pack::window(Pack::load(low), Pack::load(low + lanes), (dx + lanes) % lanes);
    });
  }

  RIDGEPOINT_INLINE void store(int array, const Value& value) const {
#pragma GCC unroll 8
    for (int n = 0; n < count; ++n) value.packs[n].store(address(array, n, 0, 0));
  }

  [[nodiscard]] RIDGEPOINT_INLINE Value constant(double value) const {
    return Value(static_cast<Real>(value));
  }
  [[nodiscard]] RIDGEPOINT_INLINE int streams() const { return arrays.streams; }

  /// Of vector `n` of the bundle. A 3-D stencil has more rows than there are registers for
  /// pointers, so its addresses are worked out afresh from every fourth row and plane.
  [[nodiscard]] RIDGEPOINT_INLINE Real* address(int array, int n, int dy, int dz) const {
    const int x = n % method.in_x * lanes;
    const int y = dy + n / method.in_x % method.in_y;
    const int z = dz + n / (method.in_x * method.in_y);
    Real* place = arrays.data[array] + offset;
    if constexpr (dimensions < 3) return place + x + y * arrays.row_pitch;
    place = planes.far_row(simd::opaque(place), z);
    return (y == 0 ? place : rows.far_row(simd::opaque(place), y)) + x;
  }
};

/// The block has to hold whole bundles.
template <class Idiom, int loop, Method method, class Real>
RIDGEPOINT_INLINE void walk(const Arrays<Real>& arrays, const Box& block) {
  const simd::Pitch<Real> rows(arrays.row_pitch);
  const simd::Pitch<Real> planes(arrays.plane_pitch);
  const Box box = block;
  for (Index k = box.lo[2]; k < box.hi[2]; k += method.in_z) {
    for (Index j = box.lo[1]; j < box.hi[1]; j += method.in_y) {
      const Index row = j * arrays.row_pitch + k * arrays.plane_pitch;
      for (Index i = row + box.lo[0]; i < row + box.hi[0];
           i += method.in_x * simd::native_lanes<Real>) {
        AtPacks<Real, method, Idiom::traits.dimensions> at{arrays, rows, planes, i};
        Idiom::template update<loop>(at);
      }
    }
  }
}

/// Bundles as far as they fit, and single vectors for the rest. A method bundles along one axis.
template <class Idiom, int loop, Method method, class Real>
RIDGEPOINT_INLINE void walk_bundles(const Arrays<Real>& arrays, const Box& block) {
  constexpr int axis = method.in_z > 1 ? 2 : method.in_y > 1 ? 1 : 0;
  constexpr Index size =
      std::array{method.in_x * simd::native_lanes<Real>, method.in_y, method.in_z}[axis];
  const Index middle = block.lo[axis] + round_down(block.extent(axis), size);
  walk<Idiom, loop, method>(arrays, block.with(axis, block.lo[axis], middle));
  if (method.in_x * method.in_y * method.in_z > 1 && middle < block.hi[axis]) {
    walk<Idiom, loop, Method{.shuffled = method.shuffled}>(
        arrays, block.with(axis, middle, block.hi[axis]));
  }
}

}  // namespace ridgepoint::idioms

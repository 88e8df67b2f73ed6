// The accessor for a bundle of vectors, and the loop that walks a block with it.
#pragma once

#include <cstdint>

#include "common/simd/bundle.hpp"
#include "miniapps/stencil_idioms/kernels/traits.hpp"

namespace ridgepoint::idioms {

struct Method {
  int in_x = 1;  ///< vectors that are updated together
  int in_y = 1;
  int in_z = 1;
  bool shuffled = false;
  bool prefetched = false;
};

/// The compiler merges equal loads, so neighbouring vectors of a bundle share theirs.
template <class Idiom, Method method, class Real>
struct AtPacks {
  static constexpr int dimensions = Idiom::traits.dimensions;
  static constexpr int named = Idiom::traits.named_arrays();
  static constexpr int lanes = simd::native_lanes<Real>;
  using Pack = simd::Pack<Real>;
  static constexpr int count = method.in_x * method.in_y * method.in_z;
  using Value = simd::Bundle<Real, count>;

  const Arrays<Real>& arrays;

  // Local copies. The compiler then knows that no store changes them, and keeps them in registers.
  std::array<Index, named> distances{};  ///< in bytes, from the first array
  Index row_pitch;
  simd::Pitch<Real> rows;
  simd::Pitch<Real> planes;
  int stream_count;

  Real* here = nullptr;  ///< the bundle's first point, in the first array

  RIDGEPOINT_INLINE explicit AtPacks(const Arrays<Real>& all)
      : arrays(all),
        row_pitch(all.row_pitch),
        rows(all.row_pitch),
        planes(all.plane_pitch),
        stream_count(all.streams) {
    for (int n = 0; n < named; ++n) distances[n] = simd::opaque(distance(n));
  }

  RIDGEPOINT_INLINE Value operator()(int array, int dx = 0, int dy = 0, int dz = 0) const {
    return Value::of([&](int n) RIDGEPOINT_INLINE_LAMBDA {
      const Real* const first = address(array, n, dy, dz);
      if (!method.shuffled || dx % lanes == 0 || std::abs(dx) > lanes)
        return Pack::load(first + dx);
      const Real* const low = dx < 0 ? first - lanes : first;
      return Pack::window(held(Pack::load(low)), held(Pack::load(low + lanes)),
                          (dx + lanes) % lanes);
    });
  }

  RIDGEPOINT_INLINE void store(int array, const Value& value) const {
#pragma GCC unroll 8
    for (int n = 0; n < count; ++n) value.packs[n].store(address(array, n, 0, 0));
  }

  [[nodiscard]] RIDGEPOINT_INLINE Value constant(double value) const {
    return Value(static_cast<Real>(value));
  }
  [[nodiscard]] RIDGEPOINT_INLINE int streams() const { return stream_count; }

  /// Asks for the lines that the bundle will be the first to touch, a little further along its
  /// rows.
  RIDGEPOINT_INLINE void prefetch() const {
    if constexpr (method.in_z == 2 && sizeof(Pack) < simd::cache_line_bytes) {
      // Several vectors share a line, so the two planes take turns, by halves of the line.
      AtPacks turn = *this;
      if ((reinterpret_cast<std::uintptr_t>(here) & (simd::cache_line_bytes / 2)) != 0)
        turn.here = planes.row(here, 1);
      turn.prefetch_for<count / 2>();
    } else {
      prefetch_for<count>();
    }
  }

  /// For so many of the bundle's first vectors.
  template <int vectors>
  RIDGEPOINT_INLINE void prefetch_for() const {
    constexpr int ahead = 8 * simd::cache_line_bytes / sizeof(Real);
    constexpr int dy = dimensions == 2 ? Idiom::traits.reach : 0;
    constexpr int dz = dimensions == 3 ? Idiom::traits.reach : 0;
#pragma GCC unroll 32
    for (int n = 0; n < vectors * named; ++n) {
      const int array = n / vectors;
      simd::prefetch(
          simd::opaque(address(array, n % vectors, array == now ? dy : 0, array == now ? dz : 0)) +
          ahead);
    }
  }

  /// Of vector `n` of the bundle. A 3-D stencil has more rows than there are registers for
  /// pointers, so its addresses are worked out afresh from every fourth row and plane.
  [[nodiscard]] RIDGEPOINT_INLINE Real* address(int array, int n, int dy, int dz) const {
    const int x = n % method.in_x * lanes;
    const int y = dy + n / method.in_x % method.in_y;
    const int z = dz + n / (method.in_x * method.in_y);
    Real* place = here + y * row_pitch;
    if constexpr (dimensions == 3) {
      place = planes.far_row(simd::opaque(here), z);
      if (y != 0 || array != 0) place = simd::opaque(place);
    }
    if (array != 0) {
      place = reinterpret_cast<Real*>(reinterpret_cast<char*>(place) +
                                      (array < named ? distances[array] : distance(array)));
    }
    return (dimensions < 3 || y == 0 ? place : rows.far_row(simd::opaque(place), y)) + x;
  }

  [[nodiscard]] RIDGEPOINT_INLINE Index distance(int array) const {
    return (arrays.data[array] - arrays.data[0]) * Index{sizeof(Real)};
  }
};

/// The stencil's arm in z brings a block's own rows into the cache, but not those beside it in y.
/// While planes from `k` on are updated, each row `j` asks for one of these for the next planes.
/// A block with too few rows leaves the rest to the processor.
template <int reach, int planes, class Real>
RIDGEPOINT_INLINE void prefetch_rim(const Arrays<Real>& arrays, const Box& block, Index j,
                                    Index k) {
  const Index turn = j - block.lo[1];
  const Index n = turn / planes;
  if (n >= 2 * reach) return;
  const Index y = (n < reach ? block.lo[1] : block.hi[1]) + n - reach;
  const Index z = k + planes + turn % planes;
  const Real* const row = arrays.data[now] + y * arrays.row_pitch + z * arrays.plane_pitch;
  for (Index i = block.lo[0]; i < block.hi[0]; i += simd::cache_line_bytes / sizeof(Real))
    simd::prefetch_far(row + i);
}

/// The block has to hold whole bundles.
template <class Idiom, int loop, Method method, class Real>
RIDGEPOINT_INLINE void walk(const Arrays<Real>& arrays, const Box& block) {
  AtPacks<Idiom, method, Real> at(arrays);
  const Index plane_pitch = arrays.plane_pitch;
  Real* const origin = arrays.data[0];
  const Box box = block;
  for (Index k = box.lo[2]; k < box.hi[2]; k += method.in_z) {
    for (Index j = box.lo[1]; j < box.hi[1]; j += method.in_y) {
      if constexpr (method.prefetched && Idiom::traits.dimensions == 3)
        prefetch_rim<Idiom::traits.reach, method.in_z>(arrays, box, j, k);
      Real* const row = origin + j * at.row_pitch + k * plane_pitch;
      Real* const end = simd::opaque(row + box.hi[0]);
      for (at.here = row + box.lo[0]; at.here < end; at.here += method.in_x * at.lanes) {
        Idiom::template update<loop>(at);
        if constexpr (method.prefetched) at.prefetch();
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

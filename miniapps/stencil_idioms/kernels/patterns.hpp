// The idioms proper: access patterns that larger codes are made of. Their weights add up to one.
#pragma once

#include "common/simd/scalar.hpp"
#include "miniapps/stencil_idioms/kernels/traits.hpp"

namespace ridgepoint::idioms {

/// The two neighbours at a distance along an axis.
template <class At>
KOKKOS_FORCEINLINE_FUNCTION auto pair(At& at, int array, int axis, int distance = 1) {
  const int x = axis == 0 ? distance : 0;
  const int y = axis == 1 ? distance : 0;
  const int z = axis == 2 ? distance : 0;
  return at(array, -x, -y, -z) + at(array, x, y, z);
}

template <class At>
KOKKOS_FORCEINLINE_FUNCTION auto faces(At& at) {
  return pair(at, now, 0) + pair(at, now, 1) + pair(at, now, 2);
}

template <class At>
KOKKOS_FORCEINLINE_FUNCTION auto edges(At& at) {
  return ((at(now, -1, -1, 0) + at(now, 1, -1, 0)) + (at(now, -1, 1, 0) + at(now, 1, 1, 0))) +
         ((at(now, -1, 0, -1) + at(now, 1, 0, -1)) + (at(now, -1, 0, 1) + at(now, 1, 0, 1))) +
         ((at(now, 0, -1, -1) + at(now, 0, 1, -1)) + (at(now, 0, -1, 1) + at(now, 0, 1, 1)));
}

template <class At>
KOKKOS_FORCEINLINE_FUNCTION auto corners(At& at) {
  return ((at(now, -1, -1, -1) + at(now, 1, -1, -1)) + (at(now, -1, 1, -1) + at(now, 1, 1, -1))) +
         ((at(now, -1, -1, 1) + at(now, 1, -1, 1)) + (at(now, -1, 1, 1) + at(now, 1, 1, 1)));
}

struct Stream {
  static constexpr Traits traits{.name = "stream"};

  template <int loop, class At>
  KOKKOS_FORCEINLINE_FUNCTION static void update(At& at) {
    at.store(next, at(now));
  }
};

/// The mean of `now` and further arrays. Its flops are for each stream.
struct Streams {
  static constexpr Traits traits{.name = "streams", .flops = 1};

  template <int loop, class At>
  KOKKOS_FORCEINLINE_FUNCTION static void update(At& at) {
    auto sum = at(now);
    for (int array = 2; array <= at.streams(); ++array) sum = sum + at(array);
    at.store(next, sum * at.constant(1.0 / at.streams()));
  }
};

struct Gather {
  static constexpr Traits traits{.name = "gather", .indexed = true, .ladder = Ladder::blocked};

  template <int loop, class At>
  KOKKOS_FORCEINLINE_FUNCTION static void update(At& at) {
    at.store(next, at.gather(now));
  }
};

struct Scatter {
  static constexpr Traits traits{.name = "scatter", .indexed = true, .ladder = Ladder::blocked};

  template <int loop, class At>
  KOKKOS_FORCEINLINE_FUNCTION static void update(At& at) {
    at.scatter(next, at(now));
  }
};

struct Point3 {
  static constexpr Traits traits{.name = "point3", .reach = 1, .flops = 4};

  template <int loop, class At>
  KOKKOS_FORCEINLINE_FUNCTION static void update(At& at) {
    at.store(next, mul_add(at.constant(0.25), pair(at, now, 0), at.constant(0.5) * at(now)));
  }
};

struct Point5 {
  static constexpr Traits traits{.name = "point5", .dimensions = 2, .reach = 1, .flops = 6};

  template <int loop, class At>
  KOKKOS_FORCEINLINE_FUNCTION static void update(At& at) {
    at.store(next, mul_add(at.constant(0.125), pair(at, now, 0) + pair(at, now, 1),
                           at.constant(0.5) * at(now)));
  }
};

/// A cross with arms of two points.
struct Point9 {
  static constexpr Traits traits{.name = "point9", .dimensions = 2, .reach = 2, .flops = 11};

  template <int loop, class At>
  KOKKOS_FORCEINLINE_FUNCTION static void update(At& at) {
    const auto inner = mul_add(at.constant(0.125), pair(at, now, 0) + pair(at, now, 1),
                               at.constant(0.25) * at(now));
    at.store(next, mul_add(at.constant(0.0625), pair(at, now, 0, 2) + pair(at, now, 1, 2), inner));
  }
};

struct Point7 {
  static constexpr Traits traits{.name = "point7", .dimensions = 3, .reach = 1, .flops = 8};

  template <int loop, class At>
  KOKKOS_FORCEINLINE_FUNCTION static void update(At& at) {
    at.store(next, mul_add(at.constant(0.125), faces(at), at.constant(0.25) * at(now)));
  }
};

/// (1, 2, 1) / 4 along each axis.
struct Point27 {
  static constexpr Traits traits{.name = "point27", .dimensions = 3, .reach = 1, .flops = 30};

  template <int loop, class At>
  KOKKOS_FORCEINLINE_FUNCTION static void update(At& at) {
    auto sum = mul_add(at.constant(1.0 / 16), faces(at), at.constant(1.0 / 8) * at(now));
    sum = mul_add(at.constant(1.0 / 32), edges(at), sum);
    at.store(next, mul_add(at.constant(1.0 / 64), corners(at), sum));
  }
};

}  // namespace ridgepoint::idioms

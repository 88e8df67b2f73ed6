// Which triangle holds a point. However it is found, the answer is the same: of the triangles that
// hold it to within round-off, the one with the lowest number.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "miniapps/xgc_push/mesh/mesh.hpp"

namespace ridgepoint::xgc {

/// A point is in a triangle if no weight is below this.
inline constexpr double barely_inside = -1e-10;
/// It is in no other one if all weights are above this.
inline constexpr double well_inside = 1e-6;

/// Square buckets that cover the mesh.
struct Buckets {
  Place low;
  double per_metre = 0;
  int columns = 0;
  int rows = 0;

  /// A point beyond the grid gets a bucket of its rim, which is not an inner one.
  template <class Real>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real bucket_number(Real r, Real z) const {
    using std::floor;
    const auto along = [&](Real x, double start, int count) {
      return floor(clamped((x - Real(start)) * Real(per_metre), Real(0), Real(count - 1)));
    };
    return mul_add(along(z, low.z, rows), Real(columns), along(r, low.r, columns));
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int bucket_of(double r, double z) const {
    return static_cast<int>(bucket_number(r, z));
  }
};

template <class Memory>
struct SearchIn : Buckets {
  static constexpr int longest_walk = 8;

  MeshIn<Memory> mesh;
  ViewIn<const std::int64_t, Memory> starts;  ///< of each bucket's part of `listed`
  ViewIn<const int, Memory> listed;
  ViewIn<const int, Memory> seeds;
  ViewIn<const std::uint8_t, Memory> inner;

  /// The full search: tries each triangle of the point's bucket.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int find(Place at) const {
    const int bucket = bucket_of(at.r, at.z);
    for (std::int64_t n = starts[bucket]; n < starts[bucket + 1]; ++n) {
      const Weights<double> w = weights_in(mesh.triangles[listed[n]].frame, at.r, at.z);
      if (w.first >= barely_inside && w.second >= barely_inside && w.rest() >= barely_inside)
        return listed[n];
    }
    return no_triangle;
  }

  /// Tries `triangle`, and walks from it across the edges that the point is farthest beyond. The
  /// wall is not convex, so a walk that meets it proves nothing, and the buckets decide.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int walk(int triangle, Place at) const {
    for (int step = 0; step < longest_walk && triangle != no_triangle; ++step) {
      const Weights<double> w = weights_in(mesh.triangles[triangle].frame, at.r, at.z);
      const double lesser = std::min(w.first, w.second);
      const double least = std::min(w.rest(), lesser);
      if (least > well_inside) return triangle;
      const int corner = (w.rest() < lesser ? 0 : 1) * (w.second < w.first ? 2 : 1);
      triangle = mesh.neighbours[triangle][corner];
    }
    return find(at);
  }

  /// The triangle in the middle of a point's bucket, from which a walk is short.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int seed(Place at) const {
    return seeds[bucket_of(at.r, at.z)];
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int locate(Place at) const { return walk(seed(at), at); }

  /// Whether the whole of a bucket is in the mesh.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool is_inner(int bucket) const {
    return inner[bucket] != 0;
  }
};

using Search = SearchIn<HostMemory>;

/// The mesh has to outlive the result.
Search make_search(const Mesh& mesh);

}  // namespace ridgepoint::xgc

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

class Search {
 public:
  /// The mesh has to outlive this.
  explicit Search(const Mesh& mesh);

  /// The full search: tries each triangle of the point's bucket.
  [[nodiscard]] int find(Place at) const {
    const int bucket = bucket_of(at.r, at.z);
    for (std::int64_t n = starts_[bucket]; n < starts_[bucket + 1]; ++n) {
      const Weights<double> w = weights_in(mesh_.triangles[listed_[n]].frame, at.r, at.z);
      if (w.first >= barely_inside && w.second >= barely_inside && w.rest() >= barely_inside)
        return listed_[n];
    }
    return no_triangle;
  }

  /// Tries `triangle`, and walks from it across the edges that the point is farthest beyond. The
  /// wall is not convex, so a walk that meets it proves nothing, and the buckets decide.
  [[nodiscard]] int walk(int triangle, Place at) const {
    for (int step = 0; step < longest_walk && triangle != no_triangle; ++step) {
      const Weights<double> w = weights_in(mesh_.triangles[triangle].frame, at.r, at.z);
      const double lesser = std::min(w.first, w.second);
      const double least = std::min(w.rest(), lesser);
      if (least > well_inside) return triangle;
      const int corner = (w.rest() < lesser ? 0 : 1) * (w.second < w.first ? 2 : 1);
      triangle = mesh_.neighbours[triangle][corner];
    }
    return find(at);
  }

  /// The triangle in the middle of a point's bucket, from which a walk is short.
  [[nodiscard]] int seed(Place at) const { return seeds_[bucket_of(at.r, at.z)]; }

  [[nodiscard]] int locate(Place at) const { return walk(seed(at), at); }

  /// Whether the whole of a bucket is in the mesh.
  [[nodiscard]] bool is_inner(int bucket) const { return inner_[bucket] != 0; }

  /// A point beyond the grid gets a bucket of its rim, which is not an inner one.
  template <class Real>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real bucket_number(Real r, Real z) const {
    using std::floor;
    const auto along = [&](Real x, double low, int count) {
      return floor(clamped((x - Real(low)) * Real(per_metre_), Real(0), Real(count - 1)));
    };
    return mul_add(along(z, low_.z, rows_), Real(columns_), along(r, low_.r, columns_));
  }

  [[nodiscard]] int bucket_of(double r, double z) const {
    return static_cast<int>(bucket_number(r, z));
  }

 private:
  static constexpr int longest_walk = 8;

  template <class Visit>
  void for_each_bucket(const Corners& corners, double slack, Visit visit) const;
  void list_triangles();

  const Mesh& mesh_;
  Place low_;
  double per_metre_ = 0;
  int columns_ = 0;
  int rows_ = 0;
  std::vector<std::int64_t> starts_;  ///< of each bucket's part of `listed_`
  std::vector<int> listed_;
  std::vector<int> seeds_;
  std::vector<std::uint8_t> inner_;
};

}  // namespace ridgepoint::xgc

// The feet of a block of particles, and three ways to find the facets under them.
#pragma once

#include "miniapps/xgc_push/kernels/fields.hpp"
#include "miniapps/xgc_push/kernels/lanes.hpp"

namespace ridgepoint::xgc {

enum class Finding {
  buckets,  ///< a full search for each foot
  walk,     ///< from the foot's last triangle
  /// A foot moves only by the drift across the field until it jumps to another plane. So its facet
  /// is kept, and a test in SIMD picks out the few feet that need another.
  cached,
};

/// `sets` packs of feet.
template <int sets, Layout layout, Finding finding>
class Feet {
 public:
  Feet() {
    triangles_.fill(no_triangle);
    for (auto& facets : facets_) facets = {};
    planes_.fill(Pack(0));
  }

  [[nodiscard]] RIDGEPOINT_INLINE decltype(auto) foot(int set) const { return feet_[set].all(); }
  [[nodiscard]] RIDGEPOINT_INLINE decltype(auto) facet(int set) const { return facets_[set].all(); }

  RIDGEPOINT_INLINE void move(int set, const Foot<Pack>& foot) {
    feet_[set].set_all(foot);
    if constexpr (finding == Finding::buckets) return;
    const unsigned jumped = lanes_less(Pack(0), abs(foot.plane - planes_[set]));
    planes_[set] = foot.plane;
    jumped_[set] = jumped;
    if constexpr (finding == Finding::cached) {
      const Weights<Pack> w = weights_in(facet(set).frame, foot.r, foot.z);
      const Pack limit(well_inside);
      kept_[set] = lanes_less(limit, w.first) & lanes_less(limit, w.second) &
                   lanes_less(limit, w.rest()) & ~jumped;
    }
  }

  // Three steps bring the facets of the first `count` sets up to date. Each asks for the cache
  // lines that the next one needs, so there should be other work between them.

  void list_stale(const Fields& fields, int count) {
    Index found = 0;
    for (int first = 0; first < count; first += 64 / lanes) {
      std::uint64_t bits = 0;
      for (int set = first; set < std::min(first + 64 / lanes, count); ++set)
        bits |= std::uint64_t{~kept_[set] & ((1U << lanes) - 1)} << ((set - first) * lanes);
      for (; bits != 0; bits &= bits - 1) {
        const unsigned n = first * lanes + std::countr_zero(bits);
        stale_storage_[found++] = n;
        if constexpr (finding == Finding::buckets) continue;
        const Foot<double> foot = one_foot(n);
        const int seed = fields.search.seed({foot.r, foot.z});
        const bool far =
            (jumped_[n / lanes] >> (n % lanes) & 1U) != 0 || triangles_[n] == no_triangle;
        triangles_[n] = far ? seed : triangles_[n];
        simd::prefetch(fields.mesh.triangles.data() + std::max(triangles_[n], 0));
      }
    }
    stale_ = std::span(stale_storage_).first(found);
  }

  void find_triangles(const Fields& fields) {
    for (const unsigned n : stale_) {
      const Foot<double> foot = one_foot(n);
      triangles_[n] = finding == Finding::buckets
                          ? fields.search.find({foot.r, foot.z})
                          : fields.search.walk(triangles_[n], {foot.r, foot.z});
      if (triangles_[n] == no_triangle) continue;
      const NodeValue* const nodes = fields.on_plane(foot.plane);
      for (const int corner : fields.mesh.triangles[triangles_[n]].corners)
        simd::prefetch(nodes + corner);
    }
  }

  void gather_facets(const Fields& fields) {
    for (const unsigned n : stale_)
      facets_[n / lanes].set_one(n % lanes, fields.facet(triangles_[n], one_foot(n).plane));
  }

 private:
  RIDGEPOINT_INLINE Foot<double> one_foot(unsigned n) const {
    return feet_[n / lanes].one(n % lanes);
  }

  std::array<Lanes<Foot, layout>, sets> feet_;
  std::array<Lanes<Facet, layout>, sets> facets_;
  std::array<Pack, sets> planes_;
  std::array<int, sets * lanes> triangles_;
  std::array<unsigned, sets> jumped_{};  ///< a bit for each lane
  std::array<unsigned, sets> kept_{};
  std::array<unsigned, sets * lanes> stale_storage_;
  std::span<const unsigned> stale_;
};

}  // namespace ridgepoint::xgc

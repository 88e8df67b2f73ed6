#include "miniapps/xgc_push/mesh/search.hpp"

#include <cmath>
#include <numeric>

namespace ridgepoint::xgc {
namespace {

constexpr double buckets_a_triangle = 4;
constexpr double round_off = 1e-4;  ///< of a bucket, and far more than any

/// Those that a triangle comes within `slack` of. It goes row by row, so a long thin one costs no
/// more than its length.
template <class Visit>
void for_each_bucket(const Search& search, const Corners& corners, double slack, Visit visit) {
  std::array<Place, 3> at;
  for (int c = 0; c < 3; ++c) {
    const Place node = search.mesh.nodes[corners[c]];
    at[c] = {(node.r - search.low.r) * search.per_metre,
             (node.z - search.low.z) * search.per_metre};
  }
  std::ranges::sort(at, {}, &Place::z);
  for (int row = static_cast<int>(at[0].z - slack); row <= at[2].z + slack; ++row) {
    double left = search.columns;
    double right = 0;
    for (const auto& [from, to] : {std::pair{at[0], at[1]}, {at[1], at[2]}, {at[0], at[2]}}) {
      const std::array band{row - slack, row + 1 + slack};
      if (to.z < band[0] || from.z > band[1]) continue;
      for (int end = 0; end < 2; ++end) {
        const double share = to.z > from.z ? (band[end] - from.z) / (to.z - from.z) : end;
        const double r = std::lerp(from.r, to.r, std::clamp(share, 0.0, 1.0));
        left = std::min(left, r);
        right = std::max(right, r);
      }
    }
    for (int column = static_cast<int>(left - slack); column <= right + slack; ++column)
      visit(row * search.columns + column);
  }
}

void list_triangles(Search& search) {
  const auto for_each_pair = [&](auto visit) {
    for (int t = static_cast<int>(search.mesh.triangles.size()) - 1; t >= 0; --t)
      for_each_bucket(search, search.mesh.triangles[t].corners, round_off,
                      [&](int bucket) { visit(bucket, t); });
  };
  const HostView<std::int64_t> starts("starts", search.rows * search.columns + 1);
  for_each_pair([&](int bucket, int /*triangle*/) { ++starts[bucket]; });
  std::partial_sum(starts.data(), starts.data() + starts.size(), starts.data());
  const HostView<int> listed("listed", span_of(starts).back());
  for_each_pair([&](int bucket, int triangle) { listed[--starts[bucket]] = triangle; });
  search.starts = starts;
  search.listed = listed;
}

Buckets buckets_for(const Mesh& mesh) {
  const auto [left, right] = std::ranges::minmax(mesh.nodes, {}, &Place::r);
  const auto [bottom, top] = std::ranges::minmax(mesh.nodes, {}, &Place::z);
  const Place size{right.r - left.r, top.z - bottom.z};
  const double buckets = buckets_a_triangle * static_cast<double>(mesh.triangles.size());
  const double per_metre =
      std::min(std::sqrt(buckets / (size.r * size.z)), buckets / std::max(size.r, size.z));
  return {.low = {left.r - 0.5 / per_metre, bottom.z - 0.5 / per_metre},
          .per_metre = per_metre,
          .columns = static_cast<int>(size.r * per_metre) + 2,
          .rows = static_cast<int>(size.z * per_metre) + 2};
}

}  // namespace

Search make_search(const Mesh& mesh) {
  Search search{buckets_for(mesh),
                {borrowed(std::span(mesh.nodes)), borrowed(std::span(mesh.triangles)),
                 borrowed(std::span(mesh.neighbours))}};
  list_triangles(search);
  const int buckets = search.rows * search.columns;
  const HostView<int> seeds("seeds", buckets);
  const HostView<std::uint8_t> inner("inner", buckets);
  for (int bucket = 0; bucket < buckets; ++bucket) {
    const int row = bucket / search.columns;
    seeds[bucket] = search.find({search.low.r + (bucket % search.columns + 0.5) / search.per_metre,
                                 search.low.z + (row + 0.5) / search.per_metre});
    inner[bucket] = seeds[bucket] != no_triangle ? 1 : 0;
  }
  mesh.for_each_wall_edge([&](int from, int to) {
    for_each_bucket(search, {from, to, to}, round_off, [&](int bucket) { inner[bucket] = 0; });
  });
  search.seeds = seeds;
  search.inner = inner;
  return search;
}

}  // namespace ridgepoint::xgc

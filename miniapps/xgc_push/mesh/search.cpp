#include "miniapps/xgc_push/mesh/search.hpp"

#include <cmath>
#include <numeric>

namespace ridgepoint::xgc {
namespace {

constexpr double buckets_a_triangle = 4;
constexpr double round_off = 1e-4;  ///< of a bucket, and far more than any

}  // namespace

/// Those that a triangle comes within `slack` of. It goes row by row, so a long thin one costs no
/// more than its length.
template <class Visit>
void Search::for_each_bucket(const Corners& corners, double slack, Visit visit) const {
  std::array<Place, 3> at;
  for (int c = 0; c < 3; ++c) {
    const Place node = mesh_.nodes[corners[c]];
    at[c] = {(node.r - low_.r) * per_metre_, (node.z - low_.z) * per_metre_};
  }
  std::ranges::sort(at, {}, &Place::z);
  for (int row = static_cast<int>(at[0].z - slack); row <= at[2].z + slack; ++row) {
    double left = columns_;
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
      visit(row * columns_ + column);
  }
}

void Search::list_triangles() {
  const auto for_each_pair = [&](auto visit) {
    for (int t = static_cast<int>(mesh_.triangles.size()) - 1; t >= 0; --t)
      for_each_bucket(mesh_.triangles[t].corners, round_off, [&](int bucket) { visit(bucket, t); });
  };
  starts_.assign(rows_ * columns_ + 1, 0);
  for_each_pair([&](int bucket, int /*triangle*/) { ++starts_[bucket]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  listed_.resize(starts_.back());
  for_each_pair([&](int bucket, int triangle) { listed_[--starts_[bucket]] = triangle; });
}

Search::Search(const Mesh& mesh) : mesh_(mesh) {
  const auto [left, right] = std::ranges::minmax(mesh.nodes, {}, &Place::r);
  const auto [bottom, top] = std::ranges::minmax(mesh.nodes, {}, &Place::z);
  const Place size{right.r - left.r, top.z - bottom.z};
  const double buckets = buckets_a_triangle * static_cast<double>(mesh.triangles.size());
  per_metre_ = std::min(std::sqrt(buckets / (size.r * size.z)), buckets / std::max(size.r, size.z));
  low_ = {left.r - 0.5 / per_metre_, bottom.z - 0.5 / per_metre_};
  columns_ = static_cast<int>(size.r * per_metre_) + 2;
  rows_ = static_cast<int>(size.z * per_metre_) + 2;
  list_triangles();

  for (int bucket = 0; bucket < rows_ * columns_; ++bucket) {
    const int row = bucket / columns_;
    seeds_.push_back(
        find({low_.r + (bucket % columns_ + 0.5) / per_metre_, low_.z + (row + 0.5) / per_metre_}));
    inner_.push_back(seeds_.back() != no_triangle ? 1 : 0);
  }
  mesh.for_each_wall_edge([&](int from, int to) {
    for_each_bucket({from, to, to}, round_off, [&](int bucket) { inner_[bucket] = 0; });
  });
}

}  // namespace ridgepoint::xgc

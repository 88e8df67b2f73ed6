#include "miniapps/iwave_asg/setup/stencil_table.hpp"

#include <cmath>
#include <map>

namespace ridgepoint::iwave {
namespace {

constexpr int not_special = -1;

/// Keeps each stencil once.
template <class Real>
class Catalogue {
 public:
  Catalogue(const VerticalScheme& scheme, const Index3& staggered)
      : scheme_(scheme), staggered_(staggered) {}

  /// Where the stencil's weights begin; or `not_special`.
  int find(Floor floor, Index k) {
    if (std::abs(k - floor.first_solid) > scheme_.reach()) floor = {.is_open = floor.is_open};
    if (!floor.exists() && (scheme_.top == Top::absorbing || k > scheme_.reach()))
      return not_special;
    // Only the scaled fields' stencils depend on the stretch. In coarse steps, it makes long runs.
    const double steps_a_cell = 16;
    floor.rise = staggered_[0] + staggered_[1] > 0
                     ? std::round(steps_a_cell * floor.rise) / steps_a_cell
                     : 0;
    const auto [place, is_new] = by_place_.try_emplace({floor, k}, not_special);
    if (is_new) place->second = add(Column(scheme_, floor).stencil(k, staggered_));
    return place->second;
  }

  [[nodiscard]] const std::vector<Real>& weights() const { return weights_; }

 private:
  int add(const std::vector<double>& stencil) {
    if (stencil.empty()) return not_special;
    const auto [entry, is_new] =
        by_weights_.try_emplace(stencil, static_cast<int>(weights_.size()));
    for (std::size_t n = 0; is_new && n < stencil.size(); ++n)
      weights_.push_back(static_cast<Real>(stencil[n]));
    return entry->second;
  }

  const VerticalScheme& scheme_;
  Index3 staggered_;
  std::map<std::pair<Floor, Index>, int> by_place_;
  std::map<std::vector<double>, int> by_weights_;
  std::vector<Real> weights_;
};

}  // namespace

template <class Real>
StencilTable<Real> make_stencil_table(const VerticalScheme& scheme, const Box& subdomain,
                                      const Index3& staggered) {
  if (scheme.top == Top::absorbing && !scheme.sea_floor) return {};
  std::vector<Floor> floors;
  for_each_point(subdomain.with(2, 0, 1), [&](const Index3& at) {
    floors.push_back(scheme.floor_at(at[0], at[1], staggered));
  });
  Catalogue<Real> catalogue(scheme, staggered);
  const auto length = static_cast<int>(subdomain.extent(0));
  std::vector<int> first_run;
  std::vector<StencilRun> runs;
  for_each_point(subdomain.with(0, 0, 1), [&](const Index3& row) {
    first_run.push_back(static_cast<int>(runs.size()));
    const Floor* const floor = &floors[(row[1] - subdomain.lo[1]) * length];
    int previous = not_special;
    for (int i = 0; i < length; ++i) {
      const int stencil =
          i > 0 && floor[i] == floor[i - 1] ? previous : catalogue.find(floor[i], row[2]);
      if (stencil != not_special && stencil != previous) runs.push_back({i, i, stencil});
      if (stencil != not_special) ++runs.back().end;
      previous = stencil;
    }
  });
  first_run.push_back(static_cast<int>(runs.size()));
  return {copy_to_device("first runs", first_run), copy_to_device("stencil runs", runs),
          copy_to_device("stencils", catalogue.weights()), subdomain.extent(1)};
}

template StencilTable<float> make_stencil_table(const VerticalScheme&, const Box&, const Index3&);
template StencilTable<double> make_stencil_table(const VerticalScheme&, const Box&, const Index3&);

}  // namespace ridgepoint::iwave

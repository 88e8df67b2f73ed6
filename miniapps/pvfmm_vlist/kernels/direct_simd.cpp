// Feeds the loop of direct_tile.hpp. A leaf has too few particles to keep that loop going, so the
// sources of all its neighbours are gathered into tiles. A tile that fails in one precision is done
// again in the next: floats, doubles, and at last the plain sum.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "miniapps/pvfmm_vlist/kernels/direct_tile.hpp"

namespace ridgepoint::fmm {
namespace {

constexpr Index longest_batch = 256;

/// Floats hold positions to 3e-8 of a batch's size. For a pair that is this many times closer, the
/// error would be too large.
constexpr double closest_in_floats = 200;

template <Quantity quantity>
Sources part_of(Sources all, Index first, Index most) {
  all.positions = all.positions.subspan(first, std::min(most, std::ssize(all.positions) - first));
  if (all.densities != nullptr) all.densities += first * density_components(quantity);
  if (all.fields != nullptr) all.fields += first * field_components(quantity);
  return all;
}

/// Sums between a batch of points and any number of sets, a tile at a time.
template <Way way, class Real, Quantity quantity>
class TileSums {
  using Pack = simd::Pack<Real>;
  using Points = Few<Real, quantity>;
  static constexpr int densities = density_components(quantity);
  static constexpr int components = field_components(quantity);
  static constexpr bool to_tile = way == Way::to_tile || way == Way::both;
  static constexpr bool is_float = std::is_same_v<Real, float>;

 public:
  explicit TileSums(const Sources& batch) : batch_(batch) {
    for (int axis = 0; axis < 3 && is_float; ++axis) {
      const auto [least, most] =
          std::ranges::minmax(batch.positions, {}, [&](const Point& at) { return at[axis]; });
      origin_[axis] = (least[axis] + most[axis]) / 2;
      size_ = std::max(size_, most[axis] - least[axis]);
    }
  }

  void add(const Sources& set) {
    for (Index first = 0; first < std::ssize(set.positions);) {
      const Sources part = part_of<quantity>(set, first, tile_.capacity - tile_.count);
      gather(part);
      first += std::ssize(part.positions);
      if (tile_.count == tile_.capacity || parts_ == most_parts) finish();
    }
  }

  void finish() {
    if (tile_.count == 0) return;
    pad();
    if (sum()) {
      scatter();
    } else {
      redo();
    }
    tile_.count = parts_ = 0;
  }

 private:
  static constexpr Index most_parts = 32;

  void gather(const Sources& part) {
    const Index first = tile_.count;
    const Point shift = part.shift;
    const Point origin = origin_;
    for (Index n = 0; n < std::ssize(part.positions); ++n) {
      for (int axis = 0; axis < 3; ++axis) {
        const double x = part.positions[n][axis] + shift[axis];
        tile_.at[axis][first + n] = static_cast<Real>(is_float ? x - origin[axis] : x);
      }
      for (int c = 0; c < densities; ++c) {
        tile_.densities[c][first + n] =
            way == Way::to_tile ? 0 : static_cast<Real>(part.densities[n * densities + c]);
      }
    }
    tile_.count += std::ssize(part.positions);
    in_tile_[parts_++] = part;
  }

  /// The last point, without its density, fills the lanes that are left and the pack after them.
  void pad() {
    const Index end = round_up(tile_.count, Pack::lanes) + Pack::lanes;
    for (auto& x : tile_.at) std::fill(&x[tile_.count], x.data() + end, x[tile_.count - 1]);
    for (auto& density : tile_.densities)
      std::fill(&density[tile_.count], density.data() + end, Real{});
    for (int c = 0; c < components && to_tile; ++c) std::fill_n(tile_.fields[c].begin(), end, 0);
  }

  /// Likewise, the batch's last point takes the places that are left.
  void load(Index first, Points& few) const {
    const Index last = std::ssize(batch_.positions) - 1;
    for (int k = 0; k < Points::count; ++k) {
      const Point& at = batch_.positions[std::min(first + k, last)];
      for (int axis = 0; axis < 3; ++axis)
        few.at[k][axis] = Pack(static_cast<Real>(at[axis] - origin_[axis]));
      for (int c = 0; c < densities && to_tile; ++c) {
        few.densities[k][c] = Pack(
            first + k > last ? 0
                             : static_cast<Real>(batch_.densities[(first + k) * densities + c]));
      }
    }
  }

  static std::array<Real, Pack::lanes> values_of(const Pack& pack) {
    std::array<Real, Pack::lanes> values;
    pack.store(values.data());
    return values;
  }

  /// Returns whether the results are sound. The estimate has the range of a float, and a pair that
  /// is too close for it leaves a sum that is not finite.
  bool sum() {
    Points few;
    few.nearest = Pack(Real{});
    Pack total(Real{});
    for (Index first = 0; first < std::ssize(batch_.positions); first += Points::count) {
      load(first, few);
      sum_tile<way>(few, tile_);
      if constexpr (way != Way::to_tile) {
        for (int n = 0; n < Points::count * components; ++n) {
          const Pack& field = few.fields[n / components][n % components];
          const auto lanes = values_of(field);
          sums_[first * components + n] = std::reduce(lanes.begin(), lanes.end());
          total = total + field;
        }
      }
    }
    for (Index first = 0; first < tile_.count && to_tile; first += Pack::lanes) {
      for (const Pack& field : lanes_of<Pack>(tile_.fields, first)) total = total + field;
    }
    return std::ranges::all_of(values_of(total), [](Real x) { return std::isfinite(x); }) &&
           std::ranges::max(values_of(few.nearest)) * size_ <= closest_in_floats;
  }

  void scatter() const {
    for (Index n = 0; n < std::ssize(batch_.positions) && way != Way::to_tile; ++n) {
      for (int c = 0; c < components; ++c) {
        const double sign = length_power(quantity, c) == 2 ? -1 : 1;
        batch_.fields[n * components + c] +=
            sign * correction<Real, quantity>(c) * sums_[n * components + c];
      }
    }
    for (Index p = 0, first = 0; p < parts_ && to_tile;
         first += std::ssize(in_tile_[p++].positions)) {
      double* const fields = in_tile_[p].fields;
      for (Index n = 0; n < std::ssize(in_tile_[p].positions); ++n) {
        for (int c = 0; c < components; ++c)
          fields[n * components + c] += correction<Real, quantity>(c) * tile_.fields[c][first + n];
      }
    }
  }

  [[gnu::cold]] void redo() const {
    const std::span parts(in_tile_.data(), parts_);
    if constexpr (is_float) {
      TileSums<way, double, quantity> exact(batch_);
      for (const Sources& part : parts) exact.add(part);
      exact.finish();
      return;
    }
    if (way != Way::to_tile) plain_sum(quantity, batch_.positions, parts, batch_.fields);
    for (Index p = 0; p < parts_ && to_tile; ++p) {
      Sources seen = batch_;
      for (int axis = 0; axis < 3; ++axis) seen.shift[axis] = -parts[p].shift[axis];
      plain_sum(quantity, parts[p].positions, {&seen, 1}, parts[p].fields);
    }
  }

  Tile<Real, quantity> tile_;
  std::array<Real, longest_batch * components> sums_;
  std::array<Sources, most_parts> in_tile_;
  Index parts_ = 0;
  Sources batch_;
  Point origin_{};
  double size_ = 0;
};

/// Between the `points` and those of the `sets` that are `chosen`.
template <Way way, class Real, Quantity quantity, class Choice>
void sum_chosen(const Sources& points, std::span<const Sources> sets, Choice chosen) {
  if (std::ranges::none_of(sets, chosen)) return;
  for (Index first = 0; first < std::ssize(points.positions); first += longest_batch) {
    TileSums<way, Real, quantity> sums(part_of<quantity>(points, first, longest_batch));
    for (const Sources& set : sets) {
      if (chosen(set)) sums.add(set);
    }
    sums.finish();
  }
}

/// For the sets that no point coincides with.
template <Way way, Quantity quantity>
void sum_apart(const Sources& points, std::span<const Sources> sets) {
  sum_chosen<way, float, quantity>(
      points, sets, [](const Sources& set) { return !set.may_coincide && set.may_round; });
  sum_chosen<way, double, quantity>(
      points, sets, [](const Sources& set) { return !set.may_coincide && !set.may_round; });
}

template <Quantity quantity>
void sum_one_way(const Sources& targets, std::span<const Sources> sources) {
  // From a small leaf to a surface, it is the targets that fill a tile.
  if constexpr (quantity == check_quantity(quantity)) {
    if (const Sources* const only = sources.size() == 1 ? sources.data() : nullptr;
        only != nullptr && !only->may_coincide && only->shift == Point{} &&
        only->positions.size() < targets.positions.size()) {
      const Sources tile{targets.positions, nullptr, false, only->may_round, {}, targets.fields};
      return sum_apart<Way::to_tile, quantity>(*only, {&tile, 1});
    }
  }
  sum_apart<Way::from_tile, quantity>(targets, sources);
  sum_chosen<Way::from_tile_masked, double, quantity>(
      targets, sources, [](const Sources& set) { return set.may_coincide; });
}

/// A set's two halves act on each other mutually, and so on, down to a few points.
template <Quantity quantity>
void sum_within(Sources set) {
  constexpr Index few = 24;
  const Index count = std::ssize(set.positions);
  set.may_coincide = count <= few;
  if (set.may_coincide) return sum_one_way<quantity>(set, {&set, 1});
  const Index half = round_up(count / 2, 4);
  const std::array halves{part_of<quantity>(set, 0, half), part_of<quantity>(set, half, count)};
  sum_apart<Way::both, quantity>(halves[0], {&halves[1], 1});
  for (const Sources& part : halves) sum_within<quantity>(part);
}

}  // namespace

void simd_sum(Quantity quantity, std::span<const Point> targets, std::span<const Sources> sources,
              double* fields) {
  specialise(quantity, [&]<Quantity q> {
    sum_one_way<q>({.positions = targets, .densities = nullptr, .fields = fields}, sources);
  });
}

void simd_mutual_sum(Quantity quantity, const Sources& leaf, std::span<const Sources> partners) {
  specialise(quantity, [&]<Quantity q> {
    sum_within<q>(leaf);
    sum_apart<Way::both, q>(leaf, partners);
  });
}

}  // namespace ridgepoint::fmm

// The inner loop of the vectorised direct sums: a few points against a tile of others.
//
// The plain sum waits for the divider: a square root and a division take about 13 cycles, however
// little else a pair needs. Here the processor's estimate of 1 / sqrt is refined by multiply-adds,
// which are pipelined. A pair is still a chain of some sixty cycles. So the loop works on several
// points at once, and starts the next pack's distances before it finishes with this pack's.
#pragma once

#include <memory>

#include "common/simd/pack.hpp"
#include "miniapps/pvfmm_vlist/kernels/direct.hpp"
#include "miniapps/pvfmm_vlist/kernels/green.hpp"

namespace ridgepoint::fmm {

/// Who acts on whom.
enum class Way {
  from_tile,
  from_tile_masked,  ///< the same, where a pair may coincide
  to_tile,
  both
};

/// Points by component, so that they can be the lanes. It fits the L1 cache.
template <class Real, Quantity quantity>
struct Tile {
  static constexpr Index capacity = 2048 / sizeof(Real);
  /// The loop reads one pack ahead. The padding also puts the columns in different cache sets.
  using Column = std::array<Real, capacity + 64 / sizeof(Real)>;

  alignas(64) std::array<Column, 3> at;
  std::array<Column, density_components(quantity)> densities;
  std::array<Column, field_components(quantity)> fields;
  Index count = 0;
};

/// This many times 1 / sqrt(a) takes one multiplication fewer.
template <class Real>
inline constexpr double root_excess = std::is_same_v<Real, float> ? 2 : 16.0 / 5;

/// With e = 1 - a y^2 for an estimate y, 1 / sqrt(a) = y (1 + e/2 + 3 e^2/8 + 5 e^3/16 + ...). A
/// float needs two terms. In z = e + 2/5, all four are 5/16 (z^3 + 1.12 z + 2.688).
template <class Real, class Pack = simd::Pack<Real>>
RIDGEPOINT_INLINE Pack refined_root(const Pack& a, const Pack& y) {
  if constexpr (std::is_same_v<Real, float>) {
    return y * mul_sub(a, y * y, Pack(3));
  } else {
    const Pack z = mul_sub(a, y * y, Pack(1.4));
    return y * mul_add(mul_add(z, z, Pack(1.12)), z, Pack(2.688));
  }
}

/// What a field component has to be multiplied by after the loop.
template <class Real, Quantity quantity>
constexpr double correction(int component) {
  constexpr double excess = root_excess<Real>;
  if (quantity == Quantity::velocity) return 1;  // which mixes two powers, so the loop corrects it
  return component == 0 ? 1 / excess : 1 / (excess * excess * excess);
}

/// The points that meet a tile together. Each value fills all the lanes of a pack.
template <class Real, Quantity quantity>
struct Few {
  using Pack = simd::Pack<Real>;
  using Field = std::array<Pack, field_components(quantity)>;
  static constexpr int count = quantity == Quantity::potential ? 4 : 2;

  std::array<Vector<Pack>, count> at;
  std::array<std::array<Pack, density_components(quantity)>, count> densities;
  std::array<Field, count> fields;  ///< out: to be summed over the lanes
  Pack nearest;                     ///< in and out: the largest 1 / r so far, for floats
};

template <class Column>
RIDGEPOINT_INLINE auto* aligned(Column& column, Index first) {
  return std::assume_aligned<simd::native_bytes>(column.data() + first);
}

template <class Pack, class Column, std::size_t count>
RIDGEPOINT_INLINE std::array<Pack, count> lanes_of(const std::array<Column, count>& columns,
                                                   Index first) {
  std::array<Pack, count> packs;
#pragma GCC unroll 4
  for (std::size_t c = 0; c < count; ++c) packs[c] = Pack::load(aligned(columns[c], first));
  return packs;
}

/// The few points' gradients get the wrong sign, because the vector d points to the tile.
template <Way way, class Real, Quantity quantity>
[[gnu::noinline]] void sum_tile(Few<Real, quantity>& few, Tile<Real, quantity>& tile) {
  using Pack = simd::Pack<Real>;
  using Field = typename Few<Real, quantity>::Field;
  constexpr int count = Few<Real, quantity>::count;
  constexpr int components = field_components(quantity);
  constexpr bool to_tile = way == Way::to_tile || way == Way::both;
  std::array<Pack, count> r2;
  std::array<Pack, count> estimate;
  std::array<Field, count> fields;
  Pack nearest = few.nearest;
  const auto start = [&](int k, const Vector<Pack>& d) RIDGEPOINT_INLINE_LAMBDA {
    r2[k] = squared_length(d);
    estimate[k] = rough_inverse_sqrt(r2[k]);
  };
#pragma GCC unroll 4
  for (int k = 0; k < count; ++k) {
    fields[k].fill(Pack(Real{}));
    start(k, difference(lanes_of<Pack>(tile.at, 0), few.at[k]));
  }
  const Index end = tile.count;
  for (Index first = 0; first < end; first += Pack::lanes) {
    // The points do not fit the registers, so the compiler must not try to keep them there.
    const auto& points = *simd::opaque(&few);
    const auto next = lanes_of<Pack>(tile.at, first + Pack::lanes);
    const auto densities = lanes_of<Pack>(tile.densities, first);
    Field back;
    if constexpr (to_tile) back = lanes_of<Pack>(tile.fields, first);
#pragma GCC unroll 4
    for (int k = 0; k < count; ++k) {
      Pack inverse_r = refined_root<Real>(r2[k], estimate[k]);
      if constexpr (way == Way::from_tile_masked) inverse_r = unless_zero(r2[k], inverse_r);
      if constexpr (std::is_same_v<Real, float>) nearest = larger(nearest, estimate[k]);
      if constexpr (quantity == Quantity::velocity)
        inverse_r = inverse_r * Pack(static_cast<Real>(1 / root_excess<Real>));
      const Vector<Pack> d = difference(lanes_of<Pack>(tile.at, first), points.at[k]);
      if constexpr (way != Way::to_tile)
        add_field<quantity>(d, inverse_r, densities.data(), fields[k]);
      if constexpr (to_tile) add_field<quantity>(d, inverse_r, points.densities[k].data(), back);
      start(k, difference(next, points.at[k]));
    }
    if constexpr (to_tile) {
#pragma GCC unroll 4
      for (int c = 0; c < components; ++c) back[c].store(aligned(tile.fields[c], first));
    }
  }
#pragma GCC unroll 8
  for (int n = 0; n < count * components; ++n)
    few.fields[n % count][n / count] = fields[n % count][n / count];
  few.nearest = nearest;
}

}  // namespace ridgepoint::fmm

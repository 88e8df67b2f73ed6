// The plain sum waits for the divider: a square root and a division take about 13 cycles, however
// little else a pair needs. Here the processor's estimate of 1 / sqrt is refined by multiply-adds,
// which are pipelined. Targets are the lanes, so sources are broadcast from where they lie, and
// nothing is summed across lanes.
#include <algorithm>

#include "common/simd/bundle.hpp"
#include "miniapps/pvfmm_vlist/kernels/direct.hpp"
#include "miniapps/pvfmm_vlist/kernels/green.hpp"

namespace ridgepoint::fmm {
namespace {

constexpr int lanes = simd::native_lanes<double>;

/// With e = 1 - a y^2 for an estimate y, 1 / sqrt(a) = y (1 + e/2 + 3 e^2/8 + 5 e^3/16 + ...).
template <class Value>
RIDGEPOINT_INLINE Value inverse_sqrt(const Value& a) {
  const Value y = rough_inverse_sqrt(a);
  const Value e = mul_sub(a, y * y, Value(1.0));
  const Value series = mul_add(mul_add(Value(5.0 / 16), e, Value(3.0 / 8)), e, Value(0.5));
  return mul_add(y * e, series, y);
}

template <Quantity quantity, bool may_coincide, class Bundle>
RIDGEPOINT_INLINE void add_sources(const Vector<Bundle>& targets, const Sources& sources,
                                   std::array<Bundle, field_components(quantity)>& field) {
  const double* density = sources.densities;
  for (const Point& source : sources.positions) {
    Vector<Bundle> d;
    const Bundle r2 = squared_distance(targets, source, d);
    const Bundle inverse_r = inverse_sqrt(r2);
    add_field<quantity>(d, may_coincide ? unless_zero(r2, inverse_r) : inverse_r, density, field);
    density += density_components(quantity);
  }
}

/// For up to `packs` packs of targets. The last target fills the lanes that are left.
template <Quantity quantity, int packs>
void sum_bundle(std::span<const Point> targets, std::span<const Sources> sources, double* fields) {
  using Bundle = simd::Bundle<double, packs>;
  constexpr int components = field_components(quantity);
  std::array<std::array<double, packs * lanes>, std::max(components, 3)> columns;
  for (std::size_t n = 0; n < packs * lanes; ++n) {
    for (int axis = 0; axis < 3; ++axis)
      columns[axis][n] = targets[std::min(n, targets.size() - 1)][axis];
  }
  const Vector<Bundle> at{Bundle::load(columns[0].data()), Bundle::load(columns[1].data()),
                          Bundle::load(columns[2].data())};
  std::array<Bundle, components> field;
  field.fill(Bundle(0.0));
  for (const Sources& set : sources) {
    if (set.may_coincide) {
      add_sources<quantity, true>(at, set, field);
    } else {
      add_sources<quantity, false>(at, set, field);
    }
  }
  for (int c = 0; c < components; ++c) field[c].store(columns[c].data());
  for (std::size_t n = 0; n < targets.size(); ++n, fields += components) {
    if (std::isfinite(columns[0][n])) {
      for (int c = 0; c < components; ++c) fields[c] += columns[c][n];
    } else {  // a pair was too close for the estimate, which has the range of a float
      plain_sum(quantity, targets.subspan(n, 1), sources, fields);
    }
  }
}

/// A pair is a chain of some fifty cycles, so the widest bundle that there are targets for goes
/// first.
template <Quantity quantity, int packs>
void sum_bundles(std::span<const Point> targets, std::span<const Sources> sources, double* fields) {
  while (std::ssize(targets) > (packs - 1) * lanes) {
    const std::size_t count = std::min<std::size_t>(targets.size(), packs * lanes);
    sum_bundle<quantity, packs>(targets.first(count), sources, fields);
    targets = targets.subspan(count);
    fields += count * field_components(quantity);
  }
  if constexpr (packs > 1) sum_bundles<quantity, packs - 1>(targets, sources, fields);
}

}  // namespace

void simd_sum(Quantity quantity, std::span<const Point> targets, std::span<const Sources> sources,
              double* fields) {
  specialise(quantity, [&]<Quantity q> {
    sum_bundles<q, q == Quantity::potential ? 4 : 2>(targets, sources, fields);
  });
}

}  // namespace ridgepoint::fmm

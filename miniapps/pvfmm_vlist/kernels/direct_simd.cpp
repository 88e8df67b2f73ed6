// The plain sum waits for the divider: a square root and a division take about 13 cycles, however
// little else a pair needs. Here the processor's estimate of 1 / sqrt is refined by multiply-adds,
// which are pipelined. Targets are the lanes, so sources are broadcast from where they lie, and
// nothing is summed across lanes. It is all in double, whatever the V-list is in: near distances
// are differences of coordinates.
#include <algorithm>
#include <numeric>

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

/// The last target fills the lanes that are left.
template <int packs>
RIDGEPOINT_INLINE Vector<simd::Bundle<double, packs>> as_lanes(std::span<const Point> targets) {
  using Bundle = simd::Bundle<double, packs>;
  std::array<std::array<double, packs * lanes>, 3> columns;
  for (std::size_t n = 0; n < packs * lanes; ++n) {
    for (int axis = 0; axis < 3; ++axis)
      columns[axis][n] = targets[std::min(n, targets.size() - 1)][axis];
  }
  return {Bundle::load(columns[0].data()), Bundle::load(columns[1].data()),
          Bundle::load(columns[2].data())};
}

/// For up to `packs` packs of targets.
template <Quantity quantity, int packs>
void sum_bundle(std::span<const Point> targets, std::span<const Sources> sources, double* fields) {
  using Bundle = simd::Bundle<double, packs>;
  constexpr int components = field_components(quantity);
  const Vector<Bundle> at = as_lanes<packs>(targets);
  std::array<Bundle, components> field;
  field.fill(Bundle(0.0));
  for (const Sources& set : sources) {
    if (set.may_coincide) {
      add_sources<quantity, true>(at, set, field);
    } else {
      add_sources<quantity, false>(at, set, field);
    }
  }
  std::array<std::array<double, packs * lanes>, components> columns;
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

Charges part_of(const Charges& all, std::size_t first, std::size_t most) {
  const std::span rest = all.sources.positions.subspan(first);
  return {{rest.first(std::min(most, rest.size())), all.sources.densities + first, false},
          all.potentials + first};
}

/// A `potential` that is not finite had a pair too close for the estimate.
void add_or_redo(double potential, const Charges& target, const Sources& sources) {
  if (std::isfinite(potential)) {
    *target.potentials += potential;
  } else {
    plain_sum(Quantity::potential, target.sources.positions, {&sources, 1}, target.potentials);
  }
}

/// The lanes are `one`. The `other`'s potentials are left in `returns`, spread over the lanes.
template <int packs>
void mutual_bundles(Charges one, const Charges& other, simd::Pack<double>* returns) {
  using Bundle = simd::Bundle<double, packs>;
  while (std::ssize(one.sources.positions) > (packs - 1) * lanes) {
    const Charges part = part_of(one, 0, packs * lanes);
    const std::size_t count = part.sources.positions.size();
    one = part_of(one, count, one.sources.positions.size());
    const Vector<Bundle> at = as_lanes<packs>(part.sources.positions);
    std::array<double, packs * lanes> column{};
    std::copy_n(part.sources.densities, count, column.begin());
    const Bundle charges = Bundle::load(column.data());
    Bundle potentials(0.0);
    const double* density = other.sources.densities;
    simd::Pack<double>* back = returns;
    for (const Point& source : other.sources.positions) {
      Vector<Bundle> d;
      const Bundle inverse_r = inverse_sqrt(squared_distance(at, source, d));
      potentials = mul_add(Bundle(*density++), inverse_r, potentials);
      simd::Pack<double> sum = *back;
#pragma GCC unroll 4
      for (int p = 0; p < packs; ++p) sum = mul_add(charges.packs[p], inverse_r.packs[p], sum);
      *back++ = sum;
    }
    potentials.store(column.data());
    // From the register, GCC 12 would take a lane with an instruction that Xeon Phi lacks.
    const double* const stored = simd::opaque(column.data());
    for (std::size_t n = 0; n < count; ++n)
      add_or_redo(stored[n], part_of(part, n, 1), other.sources);
  }
  if constexpr (packs > 1) mutual_bundles<packs - 1>(one, other, returns);
}

}  // namespace

void simd_mutual_sum(const Charges& one, const Charges& other) {
  constexpr std::size_t block = 256;
  std::array<simd::Pack<double>, block> returns;
  for (std::size_t first = 0; first < other.sources.positions.size(); first += block) {
    const Charges part = part_of(other, first, block);
    const std::size_t count = part.sources.positions.size();
    std::fill_n(returns.begin(), count, simd::Pack<double>(0.0));
    mutual_bundles<4>(one, part, returns.data());
    for (std::size_t n = 0; n < count; ++n) {
      std::array<double, lanes> terms;
      returns[n].store(terms.data());
      add_or_redo(std::reduce(terms.begin(), terms.end()), part_of(part, n, 1), one.sources);
    }
  }
}

void simd_sum(Quantity quantity, std::span<const Point> targets, std::span<const Sources> sources,
              double* fields) {
  specialise(quantity, [&]<Quantity q> {
    sum_bundles<q, q == Quantity::potential ? 4 : 2>(targets, sources, fields);
  });
}

}  // namespace ridgepoint::fmm

#include <cmath>

#include "miniapps/pvfmm_vlist/kernels/direct.hpp"
#include "miniapps/pvfmm_vlist/kernels/green.hpp"
#include "miniapps/pvfmm_vlist/kernels/hadamard.hpp"
#include "miniapps/pvfmm_vlist/kernels/work.hpp"
#include "miniapps/pvfmm_vlist/verify.hpp"
#include "tests/counted.hpp"
#include "tests/miniapps/pvfmm_vlist/clouds.hpp"
#include "tests/support.hpp"

namespace ridgepoint::fmm {
namespace {

using test::Counted;
using testing::DoubleNear;

constexpr std::array quantities{Quantity::potential, Quantity::potential_and_gradient,
                                Quantity::velocity};

std::vector<double> fields(DirectSum sum, Quantity quantity, std::span<const Point> targets,
                           const Sources& sources) {
  std::vector<double> result(targets.size() * field_components(quantity));
  sum(quantity, targets, {&sources, 1}, result.data());
  return result;
}

TEST(Work, DeclaredFlopsAreThoseThatTheKernelsDo) {
  for (const Quantity quantity : quantities) {
    specialise(quantity, [&]<Quantity q> {
      Counted::flops = 0;
      std::array<Counted, field_components(q)> field;
      const Vector<Counted> d = difference<Counted>({}, {});
      squared_length(d);
      add_field<q>(d, Counted::costing(2), d.data(), field);
      EXPECT_EQ(Counted::flops, direct_flops(q));
    });
  }
  Counted::flops = 0;
  Complex<Counted> sum;
  add_product(sum, sum, sum);
  EXPECT_EQ(Counted::flops, product_flops(1));
  EXPECT_EQ(9 * Counted::flops, product_flops(3));

  const SpectrumLayout layout{.order = 6, .grid = 11, .components = 1, .lanes = 4};
  Index visited = 0;
  layout.for_each_frequency([&](Index /*n*/, Index /*layer*/, Index /*lane*/) { ++visited; });
  EXPECT_EQ(visited, frequencies(11));
}

TEST(DirectSums, OnePairByHand) {
  const Point source{1, 1, 1};
  const Point target{4, 1, 5};  // r = 5
  const Point density{10, 5, 0};
  const auto near = [](double value) { return DoubleNear(value, 1e-12); };
  for (const DirectSum sum : {plain_sum, simd_sum}) {
    const auto of = [&](Quantity q) {
      return fields(sum, q, {&target, 1}, {{&source, 1}, density.data()});
    };
    EXPECT_THAT(of(quantities[0]), test::ElementsAre(near(2)));
    EXPECT_THAT(of(quantities[1]), test::ElementsAre(near(2), near(-0.24), near(0), near(-0.32)));
    EXPECT_THAT(of(quantities[2]), test::ElementsAre(near(2.72), near(1), near(0.96)));
  }
}

TEST(DirectSums, SimdAgreesForEveryNumberOfTargets) {
  const ParticleSet set = cloud(Comm::self(), Distribution::uniform, 70, 3);
  const Sources sources{set.positions, set.densities.data()};
  for (const Quantity quantity : quantities) {
    for (std::size_t count = 1; count <= 70; ++count) {
      const std::span targets(set.positions.data(), count);
      EXPECT_THAT(
          fields(simd_sum, quantity, targets, sources),
          testing::Pointwise(DoubleNear(1e-10), fields(plain_sum, quantity, targets, sources)));
    }
  }
}

/// Three sets that act on each other, of which the last is a periodic image.
double error_of_mutual_sum(Quantity quantity, const ParticleSet& all, std::size_t in_leaf,
                           bool may_round) {
  const std::size_t width = field_components(quantity);
  std::vector<double> found(all.positions.size() * width);
  std::vector<double> expected(found.size());
  const auto part = [&](std::size_t first, std::size_t end, const Point& shift) {
    return Sources{std::span(all.positions).subspan(first, end - first),
                   &all.densities[first * density_components(quantity)],
                   false,
                   may_round,
                   shift,
                   &found[first * width]};
  };
  const Sources leaf = part(0, in_leaf, {});
  const std::array partners{part(in_leaf, in_leaf + 7, {}),
                            part(in_leaf + 7, all.positions.size(), {1, 0, -1})};
  simd_mutual_sum(quantity, leaf, partners);
  plain_sum(quantity, leaf.positions, {&leaf, 1}, expected.data());
  plain_sum(quantity, leaf.positions, partners, expected.data());
  for (const Sources& partner : partners) {
    const Sources back = part(0, in_leaf, opposite(partner.shift));
    plain_sum(quantity, partner.positions, {&back, 1}, &expected[partner.fields - found.data()]);
  }
  return relative_difference(Comm::self(), found, expected);
}

TEST(DirectSums, MutualSumsAgreeInBothPrecisions) {
  const ParticleSet set = cloud(Comm::self(), Distribution::uniform, 900, 3);
  for (const Quantity quantity : quantities) {
    for (const std::size_t in_leaf : {1, 2, 3, 25, 50, 301}) {
      EXPECT_LT(error_of_mutual_sum(quantity, set, in_leaf, false), 1e-12) << in_leaf;
      EXPECT_THAT(error_of_mutual_sum(quantity, set, in_leaf, true),
                  testing::AllOf(testing::Gt(1e-11), testing::Lt(2e-6)))
          << in_leaf;
    }
  }
}

TEST(DirectSums, PairsTooCloseForFloatsAreSummedInDoubles) {
  ParticleSet set = cloud(Comm::self(), Distribution::uniform, 200, 3);
  for (const double gap : {0.0, 1e-12, 1e-7, 1e-4}) {
    for (const std::size_t twin : {49, 52}) {  // in the leaf's other half, and in a partner
      set.positions[twin] = shifted(set.positions[twin - 49], {gap, 0, 0});
      for (const Quantity quantity : quantities)
        EXPECT_LT(error_of_mutual_sum(quantity, set, 50, true), 2e-6) << gap;
    }
  }
}

TEST(DirectSums, SimdTakesAnyDistance) {
  const double charge = 1;
  const Point source{};
  for (int exponent = -400; exponent < 8; ++exponent) {
    const Point target{std::ldexp(1.37, exponent), 0, 0};
    const double found =
        fields(simd_sum, Quantity::potential, {&target, 1}, {{&source, 1}, &charge, false})[0];
    EXPECT_NEAR(found * target[0], 1, 3e-13) << exponent;
  }
}

}  // namespace
}  // namespace ridgepoint::fmm

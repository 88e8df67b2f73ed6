#include <cmath>

#include "miniapps/pvfmm_vlist/kernels/direct.hpp"
#include "miniapps/pvfmm_vlist/kernels/green.hpp"
#include "miniapps/pvfmm_vlist/kernels/hadamard.hpp"
#include "miniapps/pvfmm_vlist/kernels/work.hpp"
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
      Vector<Counted> d;
      std::array<Counted, field_components(q)> field;
      squared_distance<Counted>({}, {}, d);
      add_field<q>(d, Counted::costing(2), Point().data(), field);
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

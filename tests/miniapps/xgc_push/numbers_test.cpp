#include "miniapps/xgc_push/files/fortran.hpp"
#include "miniapps/xgc_push/kernels/step.hpp"
#include "tests/counted.hpp"
#include "tests/support.hpp"

namespace ridgepoint::xgc {
namespace {

using test::Counted;

std::vector<double> numbers_in(std::string_view text) {
  std::vector<double> numbers;
  while (const auto number = take_number(text)) numbers.push_back(*number);
  return numbers;
}

TEST(Fortran, NumbersThatRunTogetherAreToldApart) {
  EXPECT_THAT(numbers_in("1.5E+00-2.5D-01-.5d1"), test::ElementsAre(1.5, -0.25, -5));
  EXPECT_THAT(numbers_in("1.0000000000E+002.0000000000E+01"), test::ElementsAre(1, 20));
  EXPECT_THAT(numbers_in("0.25-101-0.5E+101"), test::ElementsAre(0.25e-101, -0.5e101));
  EXPECT_THAT(numbers_in("1.5-2.5-3"), test::ElementsAre(1.5, -2.5, -3));
  EXPECT_THAT(numbers_in("1E-999"), test::ElementsAre(0));
  EXPECT_THAT(numbers_in("NaN-1.0****"), test::ElementsAre(testing::IsNan(), -1, testing::IsNan()));
  EXPECT_THAT(numbers_in("E5"), testing::IsEmpty());
}

TEST(FluxMap, HoldsABicubicAndItsDerivativesAlsoWhenSmoothed) {
  FluxTable table{
      .low = {1, -1}, .high = {3, 2}, .psi_edge = 1, .points_in_r = 9, .f = {1, 1, 1, 1}};
  for (int j = 0; j < 7; ++j) {
    for (int i = 0; i < 9; ++i)
      table.psi.push_back(std::pow(1 + i / 4.0, 3) * (std::pow(j / 2.0 - 1, 3) + 2));
  }
  table.smooth(5);
  const Equilibrium map = equilibrium_of(table);
  for (const auto [r, z] : {Place{1.01, -0.9}, {2, 0.5}, {2.93, 1.97}, {1.4, 0.2}}) {
    const Flux<double> psi = flux_at(map, {r, z});
    const double g = z * z * z + 2;
    EXPECT_THAT((std::array{psi.value, psi.r, psi.z, psi.rr, psi.rz, psi.zz}),
                testing::Pointwise(testing::DoubleNear(1e-10),
                                   std::array{r * r * r * g, 3 * r * r * g, 3 * r * r * r * z * z,
                                              6 * r * g, 9 * r * r * z * z, 6 * r * r * r * z}));
  }
}

struct CountingFields {
  const Equilibrium& map;
  double spacing = 1;
  double planes_per_radian = 1;

  [[nodiscard]] Flux<Counted> flux(Counted r, Counted z) const {
    return flux_in(map, cell_of(map, r, z), [](int /*row*/) { return std::array<Counted, 4>{}; });
  }
  [[nodiscard]] Toroidal<Counted> toroidal(Counted psi) const {
    return toroidal_in(map, std::array<Counted, 4>{}, piece_of(map, psi).t);
  }
  static Facet<Counted> facet(const Foot<Counted>& /*foot*/) { return {}; }
};

TEST(Work, TheDeclaredFlopsAreThoseOfAStep) {
  const Equilibrium map = equilibrium_of(FluxTable{.high = {1, 1},
                                                   .psi_edge = 1,
                                                   .points_in_r = 4,
                                                   .psi = std::vector<double>(16),
                                                   .f = {1, 1, 1, 1}});
  Counted::flops = 0;
  stepped(CountingFields{map}, State<Counted>{}, Counted{}, 1);
  EXPECT_EQ(Counted::flops, flops_a_step);
}

}  // namespace
}  // namespace ridgepoint::xgc

#include "miniapps/dg_octree/kernels/access.hpp"
#include "miniapps/dg_octree/kernels/work.hpp"
#include "miniapps/dg_octree/setup/basis.hpp"
#include "tests/counted.hpp"
#include "tests/support.hpp"

namespace ridgepoint::dg {
namespace {

using test::Counted;

TEST(Basis, IntegratesDifferentiatesAndInterpolatesPolynomials) {
  for (int degree = 1; degree <= highest_degree; ++degree) {
    const Basis basis(degree);
    std::vector<double> values;
    double integral = 0;
    for (Index i = 0; i < basis.n; ++i) {
      values.push_back(std::pow(basis.points[i], degree));
      integral += basis.weights[i] * std::pow(basis.points[i], 2 * degree - 2);
    }
    EXPECT_NEAR(integral, 2.0 / (2 * degree - 1), 1e-15);
    const auto slopes = basis.along(0, basis.derivative.data(), values);
    const auto upper = basis.along(0, &basis.to_halves[basis.n * basis.n], values);
    for (Index i = 0; i < basis.n; ++i) {
      EXPECT_NEAR(slopes[i], degree * std::pow(basis.points[i], degree - 1), 1e-13);
      EXPECT_NEAR(upper[i], std::pow((basis.points[i] + 1) / 2, degree), 1e-14);
    }
  }
}

template <class Task>
int flops_of(Task task) {
  Counted::flops = 0;
  task();
  return static_cast<int>(Counted::flops);
}

template <class Eq, class Normal>
void check_flops(Equation equation, bool cartesian) {
  const Values<Counted, Eq::sizes.unknowns> q;
  const Values<Counted, Eq::sizes.couplings> coupling;
  const Values<Counted, Eq::sizes.waves> waves;
  auto rate = q;
  const PointFlops declared = point_flops(equation, cartesian);
  EXPECT_EQ(flops_of([&] { Eq::flux(q, Normal{}); }), declared.flux);
  EXPECT_EQ(flops_of([&] { Eq::add_gradient(Normal{}, waves, rate); }), declared.gradient);
  EXPECT_EQ(flops_of([&] { Eq::over_mass(q, Values<Counted, Eq::sizes.masses>{}); }),
            declared.mass);
  EXPECT_EQ(flops_of([&] { Eq::outgoing(q, Normal{}, coupling); }), declared.outgoing);
  EXPECT_EQ(flops_of([&] { Eq::jump(q, Normal{}, coupling, waves); }), declared.jump);
}

TEST(Work, DeclaredFlopsAreThoseOfTheEquations) {
  check_flops<Advection, Values<Counted, 1>>(Equation::advection, false);
  check_flops<Acoustic, Values<Counted, 3>>(Equation::acoustic, false);
  check_flops<Acoustic, Along<1, Counted>>(Equation::acoustic, true);
  check_flops<Elastic, Values<Counted, 3>>(Equation::elastic, false);
  check_flops<Elastic, Along<1, Counted>>(Equation::elastic, true);
}

}  // namespace
}  // namespace ridgepoint::dg

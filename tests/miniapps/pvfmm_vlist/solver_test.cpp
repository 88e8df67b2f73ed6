#include "miniapps/pvfmm_vlist/solver/solver.hpp"

#include <cmath>

#include "miniapps/pvfmm_vlist/operators/surface.hpp"
#include "miniapps/pvfmm_vlist/problem.hpp"
#include "miniapps/pvfmm_vlist/verify.hpp"
#include "tests/miniapps/pvfmm_vlist/clouds.hpp"
#include "tests/support.hpp"

namespace ridgepoint::fmm {
namespace {

Problem problem_of(Distribution distribution, Index count, Quantity quantity) {
  const Comm comm = Comm::world();
  return {comm, {}, cloud(comm, distribution, count, density_components(quantity))};
}

double error_of_vlist(const Variant& variant, const Method& method, Index count = 150) {
  // Dense in the middle and sparse outside, so that it has both links and singles.
  const Problem problem = problem_of(Distribution::plummer, count, method.quantity);
  Fmm fmm(problem.comm, problem.points(), method, variant);
  set_random_multipoles(fmm);
  fmm.evaluate_vlist();
  fmm.evaluate_vlist();
  return vlist_error(fmm, method, 8);
}

double error_of_fmm(const Variant& variant, const Problem& problem, const Method& method) {
  Fmm fmm(problem.comm, problem.points(), method, variant);
  const ExactSample exact(problem.comm, problem.points(), method, problem.sources.densities, 100);
  return judge(exact, method, fmm.evaluate(problem.sources.densities)).judged.value;
}

/// The tuned variant, with one value of each batch spoilt.
template <int not_a_number>
Variant broken() {
  Variant variant = find_variant(tuned_variant);
  std::get<ProductFunction<double>>(variant.product) = [](const Product<double>& product) {
    std::get<ProductFunction<double>>(find_variant(tuned_variant).product)(product);
    for (Index n = 0; n < 8 * product.batch.groups(); ++n) {
      product.targets[n / 8 * product.layout.group_pitch() + n % 8 * product.layout.box_pitch()] *=
          not_a_number != 0 ? NAN : 0;
    }
  };
  return variant;
}

TEST(VList, EveryVariantMatchesDenseM2L) {
  for (const Variant& variant : variants()) {
    for (const Quantity quantity : {Quantity::potential, Quantity::velocity}) {
      for (const bool single : {false, true}) {
        const Method method{.quantity = quantity,
                            .order = 4,
                            .max_per_leaf = 2,
                            .vlist = {.single_precision = single, .block = 5, .prefetch = single}};
        EXPECT_LT(error_of_vlist(variant, method), single ? 2e-6 : 1e-14) << variant.name;
      }
    }
  }
}

TEST(VList, ChannelsAreRightWhereBoxesAreMissing) {
  for (const Quantity quantity : {Quantity::potential, Quantity::velocity}) {
    for (const bool single : {false, true}) {
      const Method method{.quantity = quantity,
                          .order = 4,
                          .max_per_leaf = 2,
                          .vlist = {.single_precision = single, .block = 7}};
      const Problem problem = problem_of(Distribution::uniform, 900, quantity);
      Fmm fmm(problem.comm, problem.points(), method, find_variant("karatsuba"));
      set_random_multipoles(fmm);
      fmm.evaluate_vlist();
      EXPECT_LT(vlist_error(fmm, method, 40), single ? 2e-6 : 1e-14);
    }
  }
}

TEST(VList, PrunedTransformsAreRightAtEveryOrder) {
  // The transforms do not depend on the ranks, so one rank count tries the slow high orders.
  // From order 13 on, they are FFTW's.
  const int last = Comm::world().size() == 1 ? 13 : lowest_order;
  for (int order = lowest_order; order <= last; ++order) {
    for (const bool single : {false, true}) {
      const Method method{.order = order, .max_per_leaf = 2, .vlist = {.single_precision = single}};
      EXPECT_LT(error_of_vlist(find_variant(tuned_variant), method, 30), single ? 2e-6 : 1e-14)
          << order;
    }
  }
}

TEST(Fmm, ALaterEvaluationKnowsNothingOfAnEarlierOne) {
  const Method method{.quantity = Quantity::potential_and_gradient, .order = 4, .max_per_leaf = 70};
  const Problem problem = problem_of(Distribution::plummer, 2000, method.quantity);
  Fmm fmm(problem.comm, problem.points(), method, find_variant(tuned_variant));
  const std::vector<double> first = fmm.evaluate(problem.sources.densities);
  Problem other = problem;
  other.sources.densities = cloud(problem.comm, Distribution::plummer, 2000, 1, 9).densities;
  const ExactSample exact(other.comm, other.points(), method, other.sources.densities, 100);
  EXPECT_LT(exact.error(fmm.evaluate(other.sources.densities)).larger(), 1e-3);
  EXPECT_EQ(fmm.evaluate(problem.sources.densities), first);
}

TEST(Solver, KeepsItsOperatorsWhenThePointsMove) {
  const Method method{.period = Point{1, 1.1, 2}, .order = 5};
  const Problem first = problem_of(Distribution::uniform, 1000, method.quantity);
  const Problem second = problem_of(Distribution::sphere, 1000, method.quantity);
  Solver solver(first.comm, first.points(), method, find_variant(tuned_variant));
  const std::shared_ptr<Operators> operators = solver.fmm().operators();
  solver.move(second.points());
  EXPECT_EQ(solver.fmm().operators(), operators);
  const ExactSample exact(second.comm, second.points(), method, second.sources.densities, 100);
  EXPECT_LT(exact.error(solver.fmm().evaluate(second.sources.densities)).value, 1e-4);
}

TEST(Checks, WeighTheGradientInFull) {
  const Method method{.quantity = Quantity::potential_and_gradient, .accuracy = 1e-4};
  const Problem problem = problem_of(Distribution::uniform, 300, method.quantity);
  Solver solver(problem.comm, problem.points(), method, find_variant(tuned_variant));
  std::vector<double> fields = solver.fmm().evaluate(problem.sources.densities);
  const ExactSample exact(problem.comm, problem.points(), method, problem.sources.densities, 100);
  EXPECT_FALSE(method.refined(exact.error(fields).larger()));
  for (std::size_t n = 0; n < fields.size(); ++n) fields[n] *= n % 4 == 0 ? 1 : 1.001;
  EXPECT_NEAR(exact.error(fields).larger(), 1e-3, 1e-5);
  EXPECT_TRUE(method.refined(exact.error(fields).larger()));
}

TEST(Checks, RefuseABrokenProduct) {
  const Method method{.order = 5, .max_per_leaf = 10};
  const Problem problem = problem_of(Distribution::uniform, 1000, method.quantity);
  EXPECT_LE(error_of_fmm(find_variant(tuned_variant), problem, method), error_limit(method).value);
  for (const Variant& variant : {broken<0>(), broken<1>()}) {
    EXPECT_FALSE(error_of_fmm(variant, problem, method) <= error_limit(method).value);
    EXPECT_FALSE(error_of_vlist(variant, method, 1000) <= 1e-5);
  }
}

}  // namespace
}  // namespace ridgepoint::fmm

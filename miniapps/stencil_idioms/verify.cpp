#include "miniapps/stencil_idioms/verify.hpp"

#include <cmath>

#include "common/base/hash.hpp"

namespace ridgepoint::idioms {
namespace {

template <class Real>
struct IsNotFinite {
  GridSpan<Real> values;

  KOKKOS_FUNCTION double operator()(Index i, Index j, Index k) const {
    return std::isfinite(values(i, j, k)) ? 0 : 1;
  }
};

template <class Real>
struct Differs {
  GridSpan<Real> values, others;

  KOKKOS_FUNCTION double operator()(Index i, Index j, Index k) const {
    return values(i, j, k) == others(i, j, k) ? 0 : 1;
  }
};

/// The points of this rank, in all arrays that evolve, that pass the test from `test_for(array)`.
template <class TestFor>
double count_in_arrays(const Plan& plan, TestFor test_for) {
  double count = 0;
  for (int array = 0; array < plan.idiom.array_count(); ++array) {
    if (plan.idiom.evolves(array))
      count += sum_over_points("check", box_of(plan.own.extents()), test_for(array));
  }
  return count;
}

template <class Real>
void run_to(Solver<Real>& solver, const Comm& comm, Index step) {
  solver.start(comm);
  while (solver.step() < step)
    solver.advance(std::min(solver.plan().tiles.steps, step - solver.step()));
}

}  // namespace

template <class Real>
std::uint64_t checksum(const Comm& comm, const Solver<Real>& solver) {
  std::uint64_t sum = 0;
  for (int array = 0; array < solver.plan().idiom.array_count(); ++array) {
    if (!solver.plan().idiom.evolves(array)) continue;
    solver.state().on_host(solver.step(), array, [&](const FieldPart<Real>& part) {
      sum = hash_pair(sum, field_checksum(comm, part));
    });
  }
  return sum;
}

template <class Real>
double count_not_finite(const Solver<Real>& solver) {
  return count_in_arrays(solver.plan(), [&](int array) {
    return IsNotFinite<Real>{solver.state().span(solver.step(), array)};
  });
}

template <class Real>
double differences(const Comm& comm, const Config& config, const Solver<Real>& solver) {
  const Plan plan =
      make_plan(config, solver.plan().idiom, find_variant("reference"), solver.plan().ranks.points,
                {comm.size(), comm.rank(), thread_count()});
  const Index step = solver.step();
  Solver<Real> reference(plan);
  run_to(reference, comm, step);
  return comm.sum(count_in_arrays(plan, [&](int array) {
    return Differs<Real>{solver.state().span(step, array), reference.state().span(step, array)};
  }));
}

template <class Real>
double differences_on_a_small_grid(Config config, const Idiom& idiom, const Variant& variant) {
  config.tiles = {{64, 9, 6}, 3};
  const Plan plan = make_plan(config, idiom, variant, {115, 21, idiom.dimensions == 3 ? 19 : 2},
                              {.threads = thread_count()});
  Solver<Real> solver(plan);
  run_to(solver, Comm::self(), 4);
  return differences(Comm::self(), config, solver);
}

template std::uint64_t checksum(const Comm&, const Solver<float>&);
template std::uint64_t checksum(const Comm&, const Solver<double>&);
template double count_not_finite(const Solver<float>&);
template double count_not_finite(const Solver<double>&);
template double differences(const Comm&, const Config&, const Solver<float>&);
template double differences(const Comm&, const Config&, const Solver<double>&);
template double differences_on_a_small_grid<float>(Config, const Idiom&, const Variant&);
template double differences_on_a_small_grid<double>(Config, const Idiom&, const Variant&);

}  // namespace ridgepoint::idioms

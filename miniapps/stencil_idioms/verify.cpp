#include "miniapps/stencil_idioms/verify.hpp"

#include <cmath>

#include "common/base/hash.hpp"

namespace ridgepoint::idioms {
namespace {

/// The points of this rank, in all arrays that evolve, where `test(array, at)` holds.
template <class Test>
double count_points(const Plan& plan, Test test) {
  Index count = 0;
  for (int array = 0; array < plan.idiom.array_count(); ++array) {
    if (!plan.idiom.evolves(array)) continue;
    for_each_point(box_of(plan.own.extents()),
                   [&](const Index3& at) { count += test(array, at) ? 1 : 0; });
  }
  return static_cast<double>(count);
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
    if (solver.plan().idiom.evolves(array))
      sum = hash_pair(sum, field_checksum(comm, solver.state().part(solver.step(), array)));
  }
  return sum;
}

template <class Real>
double count_not_finite(const Solver<Real>& solver) {
  return count_points(solver.plan(), [&](int array, const Index3& at) {
    return !std::isfinite(solver.state().span(solver.step(), array)(at));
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
  return comm.sum(count_points(plan, [&](int array, const Index3& at) {
    return !(solver.state().span(step, array)(at) == reference.state().span(step, array)(at));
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

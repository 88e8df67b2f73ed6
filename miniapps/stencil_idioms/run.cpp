#include "miniapps/stencil_idioms/run.hpp"

#include "common/app/driver.hpp"
#include "common/base/text.hpp"
#include "common/parallel/runtime.hpp"
#include "common/simd/denormals.hpp"
#include "miniapps/stencil_idioms/output/describe.hpp"
#include "miniapps/stencil_idioms/scaling.hpp"
#include "miniapps/stencil_idioms/sweep.hpp"
#include "miniapps/stencil_idioms/verify.hpp"

namespace ridgepoint::idioms {
namespace {

template <class Real>
TimeLoop time_loop(Solver<Real>& solver, Index steps) {
  return {.last = steps, .advance = [&solver, steps](Index step) {
            solver.advance(std::min(solver.plan().tiles.steps, steps - step));
            return solver.step();
          }};
}

template <class Real>
void write_state(const Job& job, const Solver<Real>& solver) {
  const Region region("output", Region::Kind::io);
  const Idiom& idiom = solver.plan().idiom;
  hdf5::Writer writer(job.comm(), job.folder() / "state.h5", "ridgepoint idiom state", 1);
  writer.attribute("step", static_cast<double>(solver.step()));
  for (int array = 0; array < idiom.array_count(); ++array) {
    solver.state().on_host(solver.step(), array, [&](const FieldPart<Real>& part) {
      write_field(writer, idiom.array_names[array], "", part);
    });
  }
  writer.commit();
}

template <class Real>
std::vector<Check> check(const Job& job, const Config& config, const Solver<Real>& solver) {
  const Region region("check");
  const Comm& comm = job.comm();
  const Plan& plan = solver.plan();
  return {{"finite", comm.sum(count_not_finite(solver)), 0},
          {"small_grid",
           comm.max(differences_on_a_small_grid<Real>(config, plan.idiom, plan.variant)), 0}};
}

template <class Real>
Outcome assess(const Job& job, const Config& config, const Solver<Real>& solver, double seconds) {
  const Plan& plan = solver.plan();
  const Index points = box_of(config.points).size();
  const double updates = static_cast<double>(points) * static_cast<double>(config.steps);
  return {.figure_of_merit = seconds > 0 ? updates / seconds : 0,
          .unit = "updates/s",
          .description = describe(plan, config.steps),
          .results = {{"steps", config.steps},
                      {"points", points},
                      {"relative_cost",
                       job.comm().sum(plan.relative_cost(job.comm().rank())) / job.comm().size()},
                      {"loop_seconds", seconds},
                      {"checksum", format_hash(checksum(job.comm(), solver))}},
          .answer = {{"checksum", 0}},
          .chosen = {{"grid.points", config.points},
                     {"tiles.points", plan.tiles.points},
                     {"tiles.steps", plan.tiles.steps}},
          .checks = check(job, config, solver),
          .failure = differs_from_reference,
          .kernels = {kernel_model(plan)}};
}

template <class Real>
Outcome run_grid(Job& job, const Config& config, const Plan& plan) {
  const Comm& comm = job.comm();
  const double bytes = plan.bytes() * (job.options().verify ? 2 : 1);
  require_device_memory(comm, bytes, "this run");
  require_memory(comm, is_gpu_build ? plan.bytes() : bytes, "this run");  // the host fills a mirror
  job.begin_output();
  Solver<Real> solver(plan);
  {
    const Region region("setup");
    solver.start(comm);
  }
  const auto against_reference = [&] {
    const Region region("verify");
    return Check{"matches_reference", differences(comm, config, solver), 0};
  };
  return Driver<>{
      .loop = time_loop(solver, config.steps),
      .assess = [&](const LoopEnd& end) { return assess(job, config, solver, end.seconds); },
      .write =
          [&] {
            if (config.write_state) write_state(job, solver);
          },
      .verify = job.options().verify,
      .against_reference = against_reference}
      .run(job);
}

Plan plan_for(const Job& job, const Config& config, int ranks, int rank) {
  return job.comm().together([&] {
    return make_plan(config, config.idioms.front(), find_variant(job.options().variant),
                     config.points, {ranks, rank, thread_count()});
  });
}

}  // namespace

Outcome run(Job& job) {
  const Config config = job.comm().together([&] { return read_config(job.deck()); });
  const simd::FlushDenormals flush(thread_count());
  if (config.sweep) return run_sweep(job, config, *config.sweep);
  const Plan plan = plan_for(job, config, job.comm().size(), job.comm().rank());
  return config.value_bytes == 4 ? run_grid<float>(job, config, plan)
                                 : run_grid<double>(job, config, plan);
}

Description plan(Job& job, int ranks) {
  const Config config = job.comm().together([&] { return read_config(job.deck()); });
  if (config.sweep) return plan_sweep(job, config, *config.sweep);
  const Plan first_rank = plan_for(job, config, ranks, 0);
  Description lines = describe(first_rank, config.steps);
  lines.emplace_back("memory", with_prefix(first_rank.bytes(), "B") + " per rank (planned)");
  add_device_memory(lines, first_rank.bytes());
  return lines;
}

Loads loads(Job& job, int ranks) {
  const auto config =
      std::make_shared<Config>(job.comm().together([&] { return read_config(job.deck()); }));
  if (config->sweep)
    throw job.comm().shared(bad_input("--loads describes one grid; remove 'sweep' from the deck"));
  // The plan refers to the configuration's idiom.
  return
      [config, plan = plan_for(job, *config, ranks, 0)](int rank) { return load_of(plan, rank); };
}

}  // namespace ridgepoint::idioms

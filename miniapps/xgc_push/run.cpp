#include "miniapps/xgc_push/run.hpp"

#include "common/app/driver.hpp"
#include "common/base/text.hpp"
#include "common/parallel/runtime.hpp"
#include "miniapps/xgc_push/output/describe.hpp"
#include "miniapps/xgc_push/output/results.hpp"
#include "miniapps/xgc_push/output/state.hpp"
#include "miniapps/xgc_push/sample.hpp"
#include "miniapps/xgc_push/scaling.hpp"
#include "miniapps/xgc_push/setup/advice.hpp"
#include "miniapps/xgc_push/setup/loading.hpp"
#include "miniapps/xgc_push/setup/time_step.hpp"
#include "miniapps/xgc_push/verify.hpp"

namespace ridgepoint::xgc {
namespace {

struct Problem {
  Config config;
  std::unique_ptr<Tokamak> tokamak;
};

const Variant& variant_of(const Job& job) { return find_variant(job.options().variant); }

/// Before the mesh is built, by the little that is known of its size.
void require_room(const Job& job, const Config& config, int ranks) {
  const Comm& comm = job.comm();
  const double triangles = config.rings ? 0.99 * static_cast<double>(config.rings->cells) : 0;
  const Memory memory = modelled_bytes(config, variant_of(job), triangles / 2, triangles, ranks);
  const bool is_run = job.options().action == Options::Action::run;
  if (is_run || config.dt == 0) {  // the choice of a step needs the potential
    require_memory(comm, (is_run ? memory.rank : 0) + memory.node / comm.node().size(), "this run");
  }
  refuse_long_runs(job, config);
}

Problem read_problem(Job& job, int ranks) {
  job.comm().together(
      [&] { require_on_device(variant_of(job).launch != nullptr, variant_of(job).name); });
  Problem problem{job.comm().together([&] { return read_config(job.deck(), ranks); })};
  require_room(job, problem.config, ranks);
  problem.tokamak = build_tokamak(job, problem.config);
  job.comm().together([&] {
    check_loading(*problem.tokamak, problem.config.particles);
    if (!job.options().restart) check_physics(job, problem.config, *problem.tokamak);
  });
  const Memory memory = modelled_bytes(problem.config, variant_of(job), *problem.tokamak, ranks);
  if (problem.config.dt == 0)
    require_memory(job.comm(), memory.node / job.comm().node().size(), "the potential");
  settle_time(job, problem.config, *problem.tokamak);
  advise(job, problem.config, *problem.tokamak);
  return problem;
}

TimeLoop time_loop(Solver& solver) {
  return {
      .first = solver.step,
      .last = solver.config.steps,
      .advance = [&](Index /*step*/) { return solver.take_step(); },
      .after_step =
          [&](bool saving) { return !saving || all_passed(check_state(solver, drift_of(solver))); },
      .checkpoint = solver.config.checkpoint,
      .save = [&](const auto& file) { save(solver, file); }};
}

Outcome assess(Job& job, const Solver& solver, const SampleCheck& sample, double seconds) {
  const Comm& comm = solver.comm;
  const Config& config = solver.config;
  const double pushes = comm.sum(static_cast<double>(solver.pushed) * config.subcycles);
  Outcome outcome{.figure_of_merit = seconds > 0 ? pushes / seconds : 0,
                  .unit = "particle-steps/s",
                  .results = {{"loop_seconds", seconds}}};
  const Drift drift = drift_of(solver);
  const Index own = solver.particles.count;
  const Index lost = comm.sum(solver.lost);
  outcome.description = describe(config, solver.tokamak, comm.size());
  outcome.description.emplace_back("wall", format_count(lost, "particle") + " lost to the wall");
  outcome.results.insert(outcome.results.end(), {{"steps", solver.step},
                                                 {"particles", config.particles.count},
                                                 {"dt", config.dt},
                                                 {"lost", lost},
                                                 {"mean_flux", mean_flux(solver)},
                                                 {"most_particles_on_a_rank", comm.max(own)},
                                                 {"energy_error", drift.energy},
                                                 {"momentum_error", drift.momentum},
                                                 {"checksum", format_hash(checksum(solver))}});
  outcome.kernels = {push_model(solver.variant, own)};
  outcome.chosen = {{"parallel.domains", Index{config.domains}}, {"time.dt", config.dt}};
  outcome.checks = check_state(solver, drift);
  outcome.failure = fmt::format(
      "the orbits are not accurate at step {}; lower time.dt or, if there is a potential, raise "
      "'planes'",
      solver.step);
  if (2 * lost > config.particles.count)
    job.warn(
        "most of the particles have been lost to the wall, and the checks cover only those that "
        "remain");
  // In a potential, orbits that differ by round-off drift apart, and only their statistics agree.
  outcome.answer["mean_flux"] = 0.1 / std::sqrt(static_cast<double>(config.particles.count));
  if (sample.is_exact()) outcome.answer["checksum"] = 0;
  return outcome;
}

}  // namespace

Outcome run(Job& job) {
  const Comm& comm = job.comm();
  const auto [config, tokamak] = read_problem(job, comm.size());
  const auto checkpoint = checkpoint_to_restore(job);
  const Memory memory = modelled_bytes(config, variant_of(job), *tokamak, comm.size());
  require_memory(comm, memory.rank + memory.node / comm.node().size(), "this run");
  require_device_memory(comm, memory.rank + memory.node, "this run");
  Solver solver(comm, config, *tokamak, variant_of(job));
  checkpoint ? restore(solver, *checkpoint) : solver.load();
  const SampleCheck sample(solver.variant.name, [&] { return check_sample(solver); });
  job.begin_output();
  return Driver<>{
      .sample = sample,
      .loop = time_loop(solver),
      .assess = [&](const LoopEnd& end) { return assess(job, solver, sample, end.seconds); },
      .write = [&] { write_results(solver, job.folder() / results_name); },
      .verify = job.options().verify,
      .against_reference = [&] { return against_reference(solver); }}
      .run(job);
}

Description plan(Job& job, int ranks) {
  const auto [config, tokamak] = read_problem(job, ranks);
  const Memory memory = modelled_bytes(config, variant_of(job), *tokamak, ranks);
  Description description = describe(config, *tokamak, ranks);
  description.emplace_back(
      "memory", fmt::format("about {} per rank, plus {} shared on each node (estimated)",
                            with_prefix(memory.rank, "B"), with_prefix(memory.node, "B")));
  add_device_memory(description, memory.rank + memory.node);
  return description;
}

Loads loads(Job& job, int ranks) {
  const auto [config, tokamak] = read_problem(job, ranks);
  return estimated_loads(config, std::ssize(tokamak->mesh.nodes), ranks);
}

}  // namespace ridgepoint::xgc

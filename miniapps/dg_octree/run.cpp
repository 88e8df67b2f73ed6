#include "miniapps/dg_octree/run.hpp"

#include "common/app/driver.hpp"
#include "common/base/text.hpp"
#include "common/parallel/runtime.hpp"
#include "common/parallel/topology.hpp"
#include "common/simd/denormals.hpp"
#include "miniapps/dg_octree/output/describe.hpp"
#include "miniapps/dg_octree/output/snapshot.hpp"
#include "miniapps/dg_octree/output/traces.hpp"
#include "miniapps/dg_octree/sample.hpp"
#include "miniapps/dg_octree/scaling.hpp"
#include "miniapps/dg_octree/setup/first_mesh.hpp"
#include "miniapps/dg_octree/setup/mesh_checks.hpp"
#include "miniapps/dg_octree/setup/mesh_estimate.hpp"

namespace ridgepoint::dg {
namespace {

/// The default step is an estimate, so a longer one is allowed.
void advise(Job& job, const TimeAxis& axis) {
  if (axis.dt > 1.5 * axis.stable_dt)
    job.warn(
        fmt::format("a time step of {:.4g} s may be unstable; lower time.dt or time.cfl (the "
                    "default step is {:.4g} s)",
                    axis.dt, axis.stable_dt));
}

bool after_step(const Job& job, Simulation& simulation, bool saving) {
  const Config& config = simulation.solver().problem().config;
  const Index step = simulation.step();
  if ((saving || step % config.time.check_every == 0) && !all_passed(simulation.check_health()))
    return false;
  if (config.snapshot_every > 0 && step % config.snapshot_every == 0)
    write_snapshot(job.folder(), simulation.solver(), step, simulation.axis().dt);
  return true;
}

TimeLoop time_loop(const Job& job, Simulation& simulation) {
  return {.first = simulation.step(),
          .last = simulation.axis().steps,
          .advance =
              [&](Index /*step*/) {
                simulation.advance();
                return simulation.step();
              },
          .after_step = [&](bool saving) { return after_step(job, simulation, saving); },
          .checkpoint = simulation.solver().problem().config.checkpoint,
          .save = [&](const auto& file) { simulation.save(file); }};
}

Outcome assess(const Comm& comm, Simulation& simulation, double seconds) {
  const TimeAxis& axis = simulation.axis();
  const bool has_elastic_layers = simulation.solver().problem().absorption.shift.share > 0;
  Outcome outcome{
      .figure_of_merit = seconds > 0 ? simulation.node_stages() / seconds : 0,
      .unit = "nodes/s",
      .results = {{"loop_seconds", seconds}, {"mesh_seconds", comm.max(simulation.mesh_seconds())}},
      .chosen = {{"time.dt", axis.dt}},
      .checks = simulation.check_health(),
      .failure = fmt::format("the solution became invalid by step {} of {}; lower time.dt or "
                             "time.cfl (dt is {:.4g} s){}",
                             simulation.step(), axis.steps, axis.dt,
                             has_elastic_layers ? ", or set pml.multiaxial to 0.1" : ""),
      .kernels = {simulation.solver().kernel_model()}};
  add_mesh(simulation, outcome);
  add_state(simulation, outcome);
  return outcome;
}

void write_results(const Job& job, const Simulation& simulation) {
  const Problem& problem = simulation.solver().problem();
  if (problem.config.final_snapshot)
    write_snapshot(job.folder(), simulation.solver(), simulation.step(), simulation.axis().dt);
  if (!problem.receivers.empty()) write_traces(job.folder(), simulation);
}

const Variant& usable_variant(const Job& job) {
  const Variant& variant = find_variant(job.options().variant);
  job.comm().together([&] { require_on_device(variant.on_device, variant.name); });
  return variant;
}

/// Refuses what cannot fit, before the mesh is built. The sample may be off by a tenth or so. Its
/// step is never shorter than the mesh's.
void require_room(const Problem& problem, const Variant& variant) {
  constexpr double surely_there = 0.85;
  constexpr double quickly_built = 2'000;
  const Comm& comm = problem.comm;
  const double bytes = bytes_per_element(problem, variant);
  const MeshEstimate mesh =
      estimate_mesh(problem, 2 * comm.sum(available_node_memory() / comm.node().size()) / bytes);
  require_room_for_elements(problem, surely_there * mesh.elements, bytes);
  if (mesh.elements < quickly_built) return;
  const double stable_dt = stable_step(problem, mesh.sample);
  const TimeAxis axis = comm.together([&] { return time_axis(problem.config.time, stable_dt); });
  require_room_for_traces(problem, axis.steps);
}

/// The reference runs last, beside the finished simulation: too late to find that it does not fit.
void require_room_to_verify(const Simulation& simulation) {
  const Problem& problem = simulation.solver().problem();
  const Index elements = divide_up(simulation.elements(), problem.comm.size());
  require_memory(
      problem.comm,
      static_cast<double>(elements) * bytes_per_element(problem, find_variant("reference")),
      "--verify");
}

}  // namespace

Outcome run(Job& job) {
  const Problem problem = read_problem(job);
  const Config& config = problem.config;
  const Variant& variant = usable_variant(job);
  if (!job.options().restart) require_room(problem, variant);
  Simulation simulation(problem, variant, checkpoint_to_restore(job));
  const TimeAxis& axis = simulation.axis();
  if (job.options().verify) require_room_to_verify(simulation);
  advise(job, axis);
  check_mesh(job, problem, simulation.solver().mesh(),
             simulation.solver().discretisation().extent());
  const SampleCheck sample(variant.name, [&] { return check_sample(problem, variant); });
  job.begin_output();
  if (job.options().restart) {
    job.comm().on_root([&] {
      job.output().remove_steps_after(simulation.step());
      list_snapshots(job.folder(), axis.dt);
    });
  }
  if (sample.passed() && config.snapshot_every > 0 && simulation.step() == 0)
    write_snapshot(job.folder(), simulation.solver(), 0, axis.dt);

  const simd::FlushDenormals flush(thread_count());
  return Driver<>{
      .sample = sample,
      .loop = time_loop(job, simulation),
      .assess = [&](const LoopEnd& end) { return assess(job.comm(), simulation, end.seconds); },
      .write = [&] { write_results(job, simulation); },
      .verify = job.options().verify,
      .against_reference = [&] { return against_reference(simulation); }}
      .run(job);
}

Description plan(Job& job, int ranks) {
  const Problem problem = read_problem(job);
  const Config& config = problem.config;
  const Comm& comm = job.comm();
  const auto [elements, stable_dt, method, clusters] = plan_mesh(problem, ranks);
  const TimeAxis axis = comm.together([&] { return time_axis(config.time, stable_dt); });
  advise(job, axis);
  const double bytes =
      std::ceil(elements / ranks) * bytes_per_element(problem, usable_variant(job));
  Description lines{
      {"problem", describe_problem(problem)},
      {"elements", fmt::format("{:.0f}{}{}", elements, method,
                               config.adapt.every > 0 ? ", before adaptation" : "")},
      {"partition",
       fmt::format("{} with equal work along the Morton curve; about {:.0f} elements per rank",
                   format_count(ranks, "rank"), std::ceil(elements / ranks))},
      {"time", describe_time(axis)},
      {"memory", fmt::format("about {} per rank (estimated)", with_prefix(bytes, "B"))}};
  if (clusters > 1) {
    lines.emplace_back("local steps", fmt::format("the smallest elements take {} in each step",
                                                  1 << (clusters - 1)));
  } else if (!method.empty() && may_step_locally(config)) {
    lines.emplace_back("local steps", "not counted here; they may make the steps longer and fewer");
  }
  add_device_memory(lines, bytes);
  return lines;
}

Loads loads(Job& job, int ranks) {
  const Problem problem = read_problem(job);
  return estimated_loads(problem, plan_mesh(problem, ranks).elements, ranks);
}

}  // namespace ridgepoint::dg

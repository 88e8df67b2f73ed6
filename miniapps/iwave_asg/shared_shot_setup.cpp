#include "miniapps/iwave_asg/shared_shot_setup.hpp"

#include "common/base/hash.hpp"
#include "common/base/text.hpp"
#include "common/parallel/runtime.hpp"
#include "miniapps/iwave_asg/imaging/born.hpp"
#include "miniapps/iwave_asg/kernels/models.hpp"
#include "miniapps/iwave_asg/output/describe.hpp"
#include "miniapps/iwave_asg/output/state.hpp"
#include "miniapps/iwave_asg/sample.hpp"
#include "miniapps/iwave_asg/scaling.hpp"
#include "miniapps/iwave_asg/setup/footprint.hpp"
#include "miniapps/iwave_asg/setup/tiles.hpp"
#include "miniapps/iwave_asg/solver/tuning.hpp"
#include "miniapps/iwave_asg/verify.hpp"

namespace ridgepoint::iwave {
namespace {

/// Only a run that was continued can have come this far with too large an error.
void add_phase_error(const Problem& problem, Outcome& outcome) {
  if (!problem.config.models_waves()) return;
  const Check check{"phase_error", problem.accuracy.phase_error(),
                    problem.config.accuracy.tolerance};
  outcome.results.emplace_back(check.name, check.value);
  if (check.passed() || outcome.status() != Status::done) return;
  outcome.checks.push_back(check);
  outcome.failure =
      "the results have been written, but they are not accurate, because of the settings with "
      "which the run began; run it again with --overwrite";
}

}  // namespace

int wavefields(const Job& job, Task task) {
  if (reads_data(task)) return 1;  // they count the rest themselves
  return (job.options().verify ? 2 : 1) * (task == Task::born ? 2 : 1);
}

template <class Real>
SharedShotSetup<Real> load_shared_setup(Job& job, const Request& request, const Groups& groups,
                                        Problem& problem) {
  SharedShotSetup<Real> shared;
  const Config& config = problem.config;
  const double bytes =
      footprint(problem, problem.comm.rank()).total(wavefields(job, problem.config.task));
  const std::string what =
      fmt::format("{}: a grid of {}", config.grid_where.text, format_shape(config.grid.points));
  require_mirrored_memory(job.comm(), bytes, what);
  refuse_long_runs(job.comm(), problem);
  groups.in_step([&] {
    shared.material = make_material<Real>(problem, load_model(job, request, problem));
    if (config.task == Task::born) shared.contrast = load_contrast(problem, shared.material);
  });
  shared.material_checksum = material_checksum(problem, shared.material);
  if (config.task == Task::born)
    shared.material_checksum =
        hash_pair(shared.material_checksum, checksum(problem, shared.contrast));
  // The model has told how many arrays there are, and those of the material are in place.
  const double rest =
      footprint(problem, problem.comm.rank()).total(wavefields(job, problem.config.task)) -
      material_arrays(problem) *
          static_cast<double>(sizeof(Real) * shared.material.buoyancy.values.size());
  require_memory(job.comm(), rest, what);
  const double with_traces = rest + wavefields(job, problem.config.task) * receiver_memory(problem);
  require_memory(job.comm(), with_traces,
                 fmt::format("{}: a run with {} traces of {} samples", config.receivers.where.text,
                             config.receivers.count(), problem.time.samples));
  const std::string snapshots =
      "snapshots.interval: correcting snapshots that are so close together";
  require_device_memory(job.comm(), rest + snapshot_memory(problem), snapshots);
  require_memory(job.comm(), with_traces + snapshot_memory(problem), snapshots);
  return shared;
}

template <class Real>
void choose_kernels(const Job& job, const Problem& problem, Index steps,
                    SharedShotSetup<Real>& shared) {
  shared.variant = &find_variant(job.options().variant);
  shared.verify = job.options().verify;
  shared.shows_progress = job.comm().is_root() && !job.options().quiet;
  shared.tiles = choose_tiles(problem, *shared.variant);
  if (!shared.variant->on_device && steps > 0 && worth_tuning(problem, steps)) {
    shared.tiles = tune_tiles(problem, shared.material, *shared.variant, shared.tiles);
  }
  shared.sample = SampleCheck(shared.variant->name, [&] {
    return check_sample<Real>(problem, *shared.variant, shared.tiles);
  });
}

template <class Real>
Outcome basic_outcome(const Request& request, const Problem& problem,
                      const SharedShotSetup<Real>& shared, const ShotResult& total) {
  const TimeAxis& time = problem.time;
  const Index points = box_of(problem.decomposition.points).size();
  const double updates = static_cast<double>(points) * static_cast<double>(total.steps_taken);
  Outcome outcome{
      .figure_of_merit = updates > 0 ? updates / total.seconds : 0,
      .unit = "points/s",
      .description = describe(request, problem),
      .results = {{"steps", total.step},
                  {"dt", time.dt},
                  {"dt_limit", time.limits.courant},
                  {"points", points},
                  {"decomposition", problem.decomposition.parts},
                  {"relative_cost", relative_cost(problem, *shared.variant, shared.tiles)},
                  {"steps_taken", total.steps_taken},
                  {"loop_seconds", total.seconds},
                  {"shots", request.shots()}},
      .chosen = {{"time.dt", time.dt},
                 {"receivers.sample_interval", time.sample_interval},
                 {"parallel.decomposition", problem.decomposition.parts},
                 {"tiles.rows", shared.tiles.rows},
                 {"tiles.planes", shared.tiles.planes},
                 {"tiles.steps", shared.tiles.steps}},
      .checks = total.checks,
      .failure = total.failure,
      .stopped = total.stopped,
      .kernels = kernel_models(*shared.variant, shared.tiles,
                               {Equation(problem.config.equation), problem.config.radius,
                                static_cast<int>(problem.attenuation.mechanisms.size()),
                                material_arrays(problem) + changing_arrays(problem), sizeof(Real),
                                problem.decomposition.largest()})};
  if (request.is_continued && !problem.correction) {  // whatever the deck says now
    outcome.chosen["time.correction"] = false;
    outcome.chosen["model.averaging"] = problem.config.model.averaging;
  }
  add_phase_error(problem, outcome);
  outcome.chosen.insert(problem.config.derived.begin(), problem.config.derived.end());
  return outcome;
}

template SharedShotSetup<float> load_shared_setup(Job&, const Request&, const Groups&, Problem&);
template void choose_kernels(const Job&, const Problem&, Index, SharedShotSetup<float>&);
template Outcome basic_outcome(const Request&, const Problem&, const SharedShotSetup<float>&,
                               const ShotResult&);
template SharedShotSetup<double> load_shared_setup(Job&, const Request&, const Groups&, Problem&);
template void choose_kernels(const Job&, const Problem&, Index, SharedShotSetup<double>&);
template Outcome basic_outcome(const Request&, const Problem&, const SharedShotSetup<double>&,
                               const ShotResult&);

}  // namespace ridgepoint::iwave

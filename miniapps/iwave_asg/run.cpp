#include "miniapps/iwave_asg/run.hpp"

#include <algorithm>
#include <chrono>
#include <memory>

#include "common/app/progress.hpp"
#include "common/base/text.hpp"
#include "common/io/files.hpp"
#include "common/parallel/runtime.hpp"
#include "miniapps/iwave_asg/kernels/models.hpp"
#include "miniapps/iwave_asg/output/describe.hpp"
#include "miniapps/iwave_asg/output/state.hpp"
#include "miniapps/iwave_asg/output/tally.hpp"
#include "miniapps/iwave_asg/sample.hpp"
#include "miniapps/iwave_asg/scaling.hpp"
#include "miniapps/iwave_asg/setup/footprint.hpp"
#include "miniapps/iwave_asg/setup/prepare.hpp"
#include "miniapps/iwave_asg/setup/tiles.hpp"
#include "miniapps/iwave_asg/solver/tuning.hpp"

namespace ridgepoint::iwave {
namespace {

namespace fs = std::filesystem;

int wavefields(const Job& job) { return job.options().verify ? 2 : 1; }

/// As the root sees it.
bool exists(const Comm& comm, const fs::path& file) {
  std::error_code ignored;
  return comm.any(comm.is_root() && fs::exists(file, ignored));
}

/// The shots of one group of ranks, which are every groups.count()-th of the survey.
template <class Real>
class Simulation {
 public:
  /// Whatever is wrong with the input shows here, but for damaged values in a later shot's
  /// checkpoint.
  Simulation(Job& job, Request request)
      : job_(job), request_(std::move(request)), groups_(job.comm(), request_.groups) {
    const Region region("setup");
    groups_.in_step([&] {
      problem_ = outline(job, request_, groups_.mine(), groups_.mine().size(), groups_.number());
    });
    load_material();
    groups_.in_step([&] {
      find_shots_to_run();
      choose_kernels();
      if (!to_run_.empty()) start(to_run_.front());
    });
    if (!job.comm().any(!to_run_.empty()) && exists(job.comm(), job.folder() / record_name)) {
      throw job.comm().shared(
          bad_input("--restart: the survey in '{}' has ended, so there is nothing to continue",
                    job.folder().string()));
    }
  }

  Outcome run() {
    job_.begin_output();
    job_.comm().on_root([&] {  // those that a kill has left behind in finished shots
      for (const fs::path name : job_.output().files()) {
        if (name.filename() == finished_name)
          remove_if_listed(job_.folder() / name.parent_path() / checkpoint_name);
      }
    });
    const auto begin = std::chrono::steady_clock::now();
    groups_.independently([&] { run_shots(); });
    // A survey's main loop is that over its shots, with their set-up and output.
    if (is_survey())
      tally_.total.seconds =
          std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
    tally_.merge(groups_);
    return outcome();
  }

 private:
  [[nodiscard]] bool is_survey() const { return request_.survey.exists(); }
  [[nodiscard]] const Comm& comm() const { return groups_.mine(); }

  [[nodiscard]] fs::path folder_of(Index shot) const {
    return is_survey() ? job_.folder() / fmt::format("shot_{:06}", shot + 1) : job_.folder();
  }

  [[nodiscard]] Problem problem_of(Index shot) const {
    Problem problem = problem_;
    problem.config = request_.survey.shot(request_.config, shot);
    return problem;
  }

  void load_material() {
    const Config& config = problem_.config;
    const double bytes = footprint(problem_, comm().rank()).total(wavefields(job_));
    const std::string what =
        fmt::format("{}: a grid of {}", config.grid_where.text, format_shape(config.grid.points));
    require_device_memory(job_.comm(), bytes, what);
    require_memory(job_.comm(), bytes, what);
    refuse_long_runs(job_.comm(), problem_);
    groups_.in_step([&] {
      equipment_.material = make_material<Real>(problem_, load_model(job_, request_, problem_));
    });
    equipment_.material_checksum = material_checksum(problem_, equipment_.material);
    // The model has told how many arrays there are, and those of the material are in place.
    const double rest =
        footprint(problem_, comm().rank()).total(wavefields(job_)) -
        material_arrays(problem_) *
            static_cast<double>(sizeof(Real) * equipment_.material.buoyancy.values.size());
    require_memory(job_.comm(), rest, what);
    const double with_traces = rest + wavefields(job_) * receiver_memory(problem_);
    require_memory(
        job_.comm(), with_traces,
        fmt::format("{}: a run with {} traces of {} samples", config.receivers.where.text,
                    config.receivers.count(), problem_.time.samples));
    const std::string snapshots =
        "snapshots.interval: correcting snapshots that are so close together";
    require_device_memory(job_.comm(), rest + snapshot_memory(problem_), snapshots);
    require_memory(job_.comm(), with_traces + snapshot_memory(problem_), snapshots);
  }

  void find_shots_to_run() {
    const bool restart = job_.options().restart;
    if (restart) check_restart_folder();
    for (Index shot = groups_.number(); shot < request_.shots(); shot += groups_.count()) {
      const fs::path mark = folder_of(shot) / finished_name;
      if (restart && is_survey() && exists(comm(), mark)) {
        tally_.add(
            shot + 1,
            read_finished(comm(), mark, identify(problem_of(shot), equipment_.material_checksum)));
      } else {
        if (restart && is_survey()) check_checkpoint_opens(shot);
        to_run_.push_back(shot);
      }
    }
  }

  void check_checkpoint_opens(Index shot) const {
    const fs::path file = folder_of(shot) / checkpoint_name;
    if (!exists(comm(), file)) return;
    hdf5::require_access(comm(), file);
    try {
      stored_identity(comm(), file, "grid");
    } catch (const Error& error) {  // it is damaged
      throw Error(
          error.status(),
          std::string(error.what()) + ". If you remove that file, only its shot is run again",
          error.ranks_aware());
    }
    const CheckpointReader reader(comm(), file,
                                  identify(problem_of(shot), equipment_.material_checksum));
  }

  void check_restart_folder() const {
    const fs::path& folder = job_.folder();
    comm().on_root([&] {
      const bool has_checkpoint = fs::exists(folder / checkpoint_name);
      if (is_survey() && (has_checkpoint || fs::exists(folder / "traces.h5"))) {
        throw bad_input("--restart: '{}' holds a single shot, but this deck is a survey",
                        folder.string());
      }
      if (is_survey() || has_checkpoint) return;
      throw bad_input("--restart: '{}' holds no checkpoint of a single shot: {}", folder.string(),
                      fs::exists(folder / record_name)
                          ? "the run in that folder has ended, or is a survey"
                          : "start the run again with --overwrite");
    });
  }

  void choose_kernels() {
    equipment_.variant = &find_variant(job_.options().variant);
    equipment_.verify = job_.options().verify;
    equipment_.shows_progress = job_.comm().is_root() && !job_.options().quiet;
    equipment_.tiles = choose_tiles(problem_, *equipment_.variant);
    if (!equipment_.variant->on_device && !to_run_.empty() &&
        worth_tuning(problem_, problem_.time.steps * std::ssize(to_run_))) {
      equipment_.tiles =
          tune_tiles(problem_, equipment_.material, *equipment_.variant, equipment_.tiles);
    }
    equipment_.sample = SampleCheck(equipment_.variant->name, [&] {
      return check_sample<Real>(problem_, *equipment_.variant, equipment_.tiles);
    });
  }

  void start(Index shot) {
    shot_.reset();  // first, so that there are never two wavefields
    shot_ = std::make_unique<Shot<Real>>(problem_of(shot), equipment_);
    const fs::path checkpoint = folder_of(shot) / checkpoint_name;
    if (job_.options().restart && exists(comm(), checkpoint)) {
      if (const Index missing = shot_->restore(checkpoint); missing > 0) {
        job_.warn(
            fmt::format("{} will be left out, because the stopped run had other settings under "
                        "'snapshots'",
                        format_count(missing, "snapshot")));
      }
      job_.note(fmt::format("continuing from step {} of the checkpoint {}", shot_->step(),
                            checkpoint.string()));
    }
  }

  void run_shots() {
    const Index steps = problem_.time.steps;
    CheckpointClock clock(comm(), problem_.config.checkpoint);
    Progress progress("step", shot_ ? shot_->step() : 0, steps * std::ssize(to_run_),
                      equipment_.shows_progress);
    for (Index n = 0; n < std::ssize(to_run_) && tally_.total.finished(); ++n) {
      const fs::path folder = folder_of(to_run_[n]);
      if (n > 0) {
        const Region region("setup");
        start(to_run_[n]);
      }
      comm().on_root([&] { fs::create_directories(folder); });
      const ShotResult result =
          shot_->run(folder, clock, [&](Index step) { progress.update(n * steps + step); });
      tally_.add(is_survey() ? to_run_[n] + 1 : 0, result);
      if (is_survey() && result.finished()) {
        write_finished(comm(), folder / finished_name, shot_->identity(), result);
        comm().on_root([&] { remove_if_listed(folder / checkpoint_name); });
      }
    }
  }

  [[nodiscard]] Outcome outcome() const {
    const ShotResult& total = tally_.total;
    const TimeAxis& time = problem_.time;
    const Index points = box_of(problem_.decomposition.points).size();
    const double updates = static_cast<double>(points) * static_cast<double>(total.steps_taken);
    Outcome outcome{
        .figure_of_merit = updates > 0 ? updates / total.seconds : 0,
        .unit = "points/s",
        .description = describe(request_, problem_),
        .results = {{"steps", total.step},
                    {"dt", time.dt},
                    {"dt_limit", time.limits.courant},
                    {"points", points},
                    {"decomposition", problem_.decomposition.parts},
                    {"relative_cost",
                     relative_cost(problem_, *equipment_.variant, equipment_.tiles)},
                    {"steps_taken", total.steps_taken},
                    {"loop_seconds", total.seconds},
                    {"shots", request_.shots()},
                    {"shots_finished", tally_.finished},
                    {"shots_run", tally_.run_now},
                    {"energy", total.energy},
                    {"checksum", format_hash(total.checksum)}},
        .chosen = {{"time.dt", time.dt},
                   {"receivers.sample_interval", time.sample_interval},
                   {"parallel.decomposition", problem_.decomposition.parts},
                   {"tiles.rows", equipment_.tiles.rows},
                   {"tiles.planes", equipment_.tiles.planes},
                   {"tiles.steps", equipment_.tiles.steps}},
        .checks = total.checks,
        .failure = total.failure,
        .stopped = total.stopped,
        .kernels = kernel_models(*equipment_.variant, equipment_.tiles,
                                 {Equation(problem_.config.equation), problem_.config.radius,
                                  static_cast<int>(problem_.attenuation.mechanisms.size()),
                                  material_arrays(problem_) + changing_arrays(problem_),
                                  sizeof(Real), problem_.decomposition.largest()})};
    if (request_.is_continued && !problem_.correction) {  // whatever the deck says now
      outcome.chosen["time.correction"] = false;
      outcome.chosen["model.averaging"] = problem_.config.model.averaging;
    }
    add_answer(outcome);
    add_phase_error(outcome);
    outcome.chosen.insert(problem_.config.derived.begin(), problem_.config.derived.end());
    if (is_survey()) {
      outcome.description.emplace_back("shots", fmt::format("{} finished; this run worked on {}",
                                                            tally_.finished, tally_.run_now));
    }
    outcome.description.emplace_back("checksum", format_hash(total.checksum));
    return outcome;
  }

  void add_answer(Outcome& outcome) const {
    const ShotResult& total = tally_.total;
    if (equipment_.sample.is_exact()) outcome.answer["checksum"] = 0;
    if (tally_.run_now < request_.shots()) return;  // a finished shot does not keep its fingerprint
    outcome.results.emplace_back("fingerprint", total.fingerprint);
    const double tolerance = outcome.answer["fingerprint"] = total.fingerprint_tolerance;
    outcome.answer["energy"] = tolerance * (2 * std::sqrt(total.energy) + tolerance);
  }

  /// Only a run that was continued can have come this far with too large an error.
  void add_phase_error(Outcome& outcome) const {
    if (!problem_.config.models_waves()) return;
    const Check check{"phase_error", problem_.accuracy.phase_error(),
                      problem_.config.accuracy.tolerance};
    outcome.results.emplace_back(check.name, check.value);
    if (check.passed() || outcome.status() != Status::done) return;
    outcome.checks.push_back(check);
    outcome.failure =
        "the results have been written, but they are not accurate, because of the settings with "
        "which the run began; run it again with --overwrite";
  }

  Job& job_;
  Request request_;
  Groups groups_;
  Problem problem_;  ///< of the group's first shot
  Equipment<Real> equipment_;
  std::vector<Index> to_run_;
  std::unique_ptr<Shot<Real>> shot_;
  Tally tally_;
};

void require_usable_variant(const Job& job, const EquationKind& equation) {
  const std::string& name = job.options().variant;
  job.comm().together([&] {
    require_on_device(find_variant(name).on_device, name);
    if (find_variant(name).serves(equation)) return;
    std::vector<std::string> others;
    for (const Variant& other : variants()) {
      if (other.serves(equation)) others.push_back(other.name);
    }
    throw bad_input(
        "the variant '{}' solves only the 3-D acoustic equation without Q; for this deck use one "
        "of {}",
        name, join(others));
  });
}

}  // namespace

Outcome run(Job& job) {
  Request request = read_request(job, job.comm().size());
  require_usable_variant(job, request.config.equation);
  if (request.config.double_precision) return Simulation<double>(job, std::move(request)).run();
  return Simulation<float>(job, std::move(request)).run();
}

Description plan(Job& job, int ranks) {
  const Request request = read_request(job, ranks);
  require_usable_variant(job, request.config.equation);
  // The smallest group needs the most memory.
  Problem problem = outline(job, request, job.comm(), ranks / request.groups, 0);
  scan_model(job, request, problem);
  Description lines = describe(request, problem);
  lines.emplace_back("memory", describe_memory(problem, wavefields(job)));
  add_device_memory(lines, footprint(problem, 0).total(wavefields(job)) + snapshot_memory(problem));
  return lines;
}

}  // namespace ridgepoint::iwave

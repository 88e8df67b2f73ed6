#include "miniapps/iwave_asg/run.hpp"

#include <algorithm>
#include <chrono>
#include <memory>

#include "common/app/progress.hpp"
#include "common/base/text.hpp"
#include "common/io/files.hpp"
#include "miniapps/iwave_asg/imaging/tasks.hpp"
#include "miniapps/iwave_asg/output/describe.hpp"
#include "miniapps/iwave_asg/output/state.hpp"
#include "miniapps/iwave_asg/output/tally.hpp"
#include "miniapps/iwave_asg/setup/footprint.hpp"
#include "miniapps/iwave_asg/setup/prepare.hpp"
#include "miniapps/iwave_asg/shot.hpp"

namespace ridgepoint::iwave {
namespace {

namespace fs = std::filesystem;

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
      problem_ =
          decompose_problem(job, request_, groups_.mine(), groups_.mine().size(), groups_.number());
    });
    shared_ = load_shared_setup<Real>(job, request_, groups_, problem_);
    groups_.in_step([&] {
      find_shots_to_run();
      choose_kernels(job, problem_, problem_.time.steps * std::ssize(to_run_), shared_);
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
    return is_survey() ? job_.folder() / shot_folder_name(shot) : job_.folder();
  }

  [[nodiscard]] Problem problem_of(Index shot) const {
    Problem problem = problem_;
    problem.config = request_.survey.shot(request_.config, shot);
    return problem;
  }

  void find_shots_to_run() {
    const bool restart = job_.options().restart;
    if (restart) check_restart_folder();
    for (Index shot = groups_.number(); shot < request_.shots(); shot += groups_.count()) {
      const fs::path mark = folder_of(shot) / finished_name;
      if (restart && is_survey() && exists(comm(), mark)) {
        tally_.add(shot + 1, read_finished(comm(), mark,
                                           identify(problem_of(shot), shared_.material_checksum)));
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
                                  identify(problem_of(shot), shared_.material_checksum));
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

  void start(Index shot) {
    shot_.reset();  // first, so that there are never two wavefields
    shot_ = std::make_unique<Shot<Real>>(problem_of(shot), shared_);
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
                      shared_.shows_progress);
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
    Outcome outcome = basic_outcome(request_, problem_, shared_, total);
    outcome.results.insert(outcome.results.end(), {{"shots_finished", tally_.finished},
                                                   {"shots_run", tally_.run_now},
                                                   {"energy", total.energy},
                                                   {"checksum", format_hash(total.checksum)}});
    add_answer(outcome);
    if (is_survey()) {
      outcome.description.emplace_back("shots", fmt::format("{} finished; this run worked on {}",
                                                            tally_.finished, tally_.run_now));
    }
    outcome.description.emplace_back("checksum", format_hash(total.checksum));
    return outcome;
  }

  void add_answer(Outcome& outcome) const {
    const ShotResult& total = tally_.total;
    if (shared_.sample.is_exact()) outcome.answer["checksum"] = 0;
    if (tally_.run_now < request_.shots()) return;  // a finished shot does not keep its fingerprint
    outcome.results.emplace_back("fingerprint", total.fingerprint);
    const double tolerance = outcome.answer["fingerprint"] = total.fingerprint_tolerance;
    outcome.answer["energy"] = tolerance * (2 * std::sqrt(total.energy) + tolerance);
  }

  Job& job_;
  Request request_;
  Groups groups_;
  Problem problem_;  ///< of the group's first shot
  SharedShotSetup<Real> shared_;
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
  if (reads_data(request.config.task)) return run_imaging(job, std::move(request));
  if (request.config.double_precision) return Simulation<double>(job, std::move(request)).run();
  return Simulation<float>(job, std::move(request)).run();
}

Description plan(Job& job, int ranks) {
  const Request request = read_request(job, ranks);
  require_usable_variant(job, request.config.equation);
  // The smallest group needs the most memory.
  Problem problem = decompose_problem(job, request, job.comm(), ranks / request.groups, 0);
  scan_model(job, request, problem);
  Description lines = describe(request, problem);
  if (reads_data(request.config.task)) {
    std::ranges::copy(plan_imaging(request, problem, ranks), std::back_inserter(lines));
    return lines;
  }
  const int copies = wavefields(job, request.config.task);
  lines.emplace_back("memory", describe_memory(problem, copies));
  add_device_memory(lines, footprint(problem, 0).total(copies) + snapshot_memory(problem));
  return lines;
}

}  // namespace ridgepoint::iwave

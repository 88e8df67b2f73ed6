#include "miniapps/iwave_asg/imaging/survey_imager.hpp"

#include <chrono>

#include "common/base/hash.hpp"
#include "common/base/text.hpp"
#include "common/parallel/runtime.hpp"
#include "miniapps/iwave_asg/imaging/storage.hpp"
#include "miniapps/iwave_asg/kernels/models.hpp"
#include "miniapps/iwave_asg/output/describe.hpp"
#include "miniapps/iwave_asg/output/state.hpp"
#include "miniapps/iwave_asg/setup/tiles.hpp"
#include "miniapps/iwave_asg/verify.hpp"

namespace ridgepoint::iwave {
namespace {

/// What is added to the illumination before it divides, as a share of its mean.
constexpr double least_illumination = 1e-3;

/// Beyond this, a run says that more memory would help.
constexpr double many_forward_runs = 6;

std::string describe_weights(const DataConfig& data) {
  const Mute mute = data.mute.value_or(Mute{0, 0, 0});
  return fmt::format("offsets from {} to {} m, muted until {} s + {} s/m, with a taper of {} s",
                     data.offsets[0], data.offsets[1], mute.delay, mute.slowness, mute.taper);
}

}  // namespace

ModelVector Image::compensation(const ModelPart& part) const {
  const double least = least_illumination * part.mean(illumination);
  ModelVector factors = illumination;
  for (double& value : factors) value = least > 0 ? 1 / (value + least) : 0;
  return factors;
}

template <class Real>
SurveyImager<Real>::SurveyImager(Job& job, Request request)
    : job_(job),
      request_(std::move(request)),
      groups_(job.comm(), request_.groups),
      across_groups_(job.comm().split(groups_.mine().rank())) {
  const Region region("setup");
  groups_.in_step([&] {
    problem_ =
        decompose_problem(job, request_, groups_.mine(), groups_.mine().size(), groups_.number());
  });
  shared_ = load_shared_setup<Real>(job, request_, groups_, problem_);
  part_ = std::make_unique<ModelPart>(problem_);
  identity_ = identify(problem_of(0), shared_.material_checksum);
  read_all_data();
  const Index shots = divide_up(request_.shots(), groups_.count());
  groups_.in_step([&] { choose_kernels(job, problem_, 3 * shots * problem_.time.steps, shared_); });
  reserve_storage();
  // Only whole shots are saved, and each of them is.
  clock_ = std::make_unique<CheckpointClock>(
      groups_.mine(), CheckpointConfig{.wall_limit = problem_.config.checkpoint.wall_limit});
}

template <class Real>
Problem SurveyImager<Real>::problem_of(Index shot) const {
  Problem problem = problem_;
  problem.config = request_.survey.shot(request_.config, shot);
  return problem;
}

template <class Real>
void SurveyImager<Real>::read_all_data() {
  const Comm& all = groups_.all();
  const DataConfig& config = problem_.config.imaging.data;
  Index dead = 0;
  Index counted = 0;
  std::uint64_t checksum = 0;
  groups_.in_step([&] {
    for (Index shot = groups_.number(); shot < request_.shots(); shot += groups_.count()) {
      const Observed observed(problem_of(shot), request_.data, shot);
      dead += observed.dead;
      counted += observed.counted;
      checksum += observed.checksum;
      if (!groups_.mine().is_root()) continue;
      const RecordedShot& recorded = request_.data.shots[shot];
      std::uint64_t hash = shot;
      for (const double coordinate : recorded.source) hash = checksum_term(hash, coordinate);
      for (const Point& receiver : recorded.receivers) {
        for (const double coordinate : receiver) hash = checksum_term(hash, coordinate);
      }
      checksum += hash;
    }
  });
  if (all.sum(counted) == 0) {
    throw all.shared(config.where.error(
        "no sample is left to image: check data.offsets, data.mute and the times of the traces"));
  }
  data_summary_ = fmt::format("{}; {} count, and {} are dead", describe_data(request_, problem_),
                              all.sum(counted), all.sum(dead));
  identity_.emplace_back("task", name_of(problem_.config.task));
  identity_.emplace_back("weighting of the data", describe_weights(config));
  identity_.emplace_back("data", "that with the fingerprint " + format_hash(all.sum(checksum)));
}

template <class Real>
void SurveyImager<Real>::reserve_storage() {
  const Comm& all = groups_.all();
  const double available = all.min(memory_for_each(all.node().size()));
  plan_ = all.together([&] { return choose_storage(problem_, available); });
  const std::string what =
      fmt::format("{}: the adjoint, with {} of storage for each rank,",
                  problem_.config.imaging.storage_where.text, with_prefix(plan_.bytes, "B"));
  const double bytes = plan_.bytes + imaging_memory(problem_);
  require_device_memory(all, bytes, what);
  if (!is_gpu_build) require_memory(all, bytes, what);
  if (plan_.forward_runs > many_forward_runs) {
    job_.warn(
        fmt::format("with so little storage, the background is computed {:.3g} times; allow "
                    "more under 'storage', or use more nodes",
                    plan_.forward_runs));
  }
  migrator_ = std::make_unique<Migrator<Real>>(problem_, plan_);
}

template <class Real>
void SurveyImager<Real>::check_saved_shots() const {
  job_.comm().on_root([&] { check_image_sums(job_.folder(), identity_); });
}

template <class Real>
void SurveyImager<Real>::restore(const std::string& stage) {
  sum_ = std::make_unique<ImageSum>(problem_);
  restored_ = sum_->restore(job_.folder(), groups_, problem_, identity_, stage);
  if (!restored_.empty())
    job_.note(
        fmt::format("continuing after {}", format_count(std::ssize(restored_), "finished shot")));
}

template <class Real>
bool SurveyImager<Real>::add_shot(Index shot, std::optional<double> band,
                                  const SharedShotSetup<Real>& shared, ImageSum& sum,
                                  const std::function<bool(Index steps)>& goes_on) {
  const Problem problem = problem_of(shot);
  Misfit misfit;
  const auto residuals = [&](std::vector<double>& traces) {
    const Observed observed(problem, request_.data, shot);
    if (problem.config.task == Task::migrate) {
      traces = observed.weighted();
    } else {
      observed.make_adjoint_source(traces, band, misfit);
    }
  };
  const auto checks = migrator_->add({problem, residuals, goes_on}, shared, sum.correlations);
  ShotResult result{.checks = checks.value_or(std::vector<Check>{})};
  if (!checks)
    result.stopped = clock_->reason() + ", so the run stopped and kept the shots that had finished";
  if (!all_passed(result.checks)) result.failure = blow_up_message(problem, problem.time.steps);
  tally_.add(result.failure.empty() || !request_.survey.exists() ? 0 : shot + 1, result);
  if (!result.finished()) return false;
  sum.misfit.whole += problem.comm.sum(misfit.whole);
  sum.misfit.in_band += problem.comm.sum(misfit.in_band);
  sum.shots.push_back(shot);
  return true;
}

template <class Real>
void SurveyImager<Real>::run_shots(std::span<const Index> shots, const std::string& stage,
                                   std::optional<double> band) {
  const auto steps = static_cast<double>(problem_.lead_in() + problem_.last_step());
  const Index total = std::llround(steps * (plan_.forward_runs + 1)) * std::ssize(shots);
  Progress progress("step", 0, total, shared_.shows_progress);
  Index done = 0;
  const auto goes_on = [&](Index taken) {
    tally_.total.steps_taken += taken;
    progress.update(std::min(done += taken, total));
    return clock_->poll(done) != CheckpointClock::Due::save_and_stop;
  };
  for (const Index shot : shots) {
    const bool has_finished = add_shot(shot, band, shared_, *sum_, goes_on);
    const bool is_worth_saving =
        has_finished ? request_.shots() > 1 : !tally_.total.stopped.empty();
    if (is_worth_saving) sum_->save(job_.folder(), groups_, problem_, identity_, stage);
    if (!has_finished) return;
  }
}

template <class Real>
std::optional<Image> SurveyImager<Real>::run(const std::string& stage, std::optional<double> band) {
  if (!shared_.sample.passed()) return std::nullopt;
  if (!sum_) sum_ = std::make_unique<ImageSum>(problem_);
  std::vector<Index> shots;
  for (Index shot = 0, left = 0; shot < request_.shots(); ++shot) {
    if (!restored_.contains(shot) && left++ % groups_.count() == groups_.number())
      shots.push_back(shot);
  }
  const auto begin = std::chrono::steady_clock::now();
  groups_.independently([&] { run_shots(shots, stage, band); });
  tally_.total.seconds +=
      std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
  if (std::exchange(shared_.verify, false) && !shots.empty() && tally_.total.finished()) {
    const Check check = compare_with_reference(shots.front(), band);
    tally_.total.checks.push_back(check);
    if (!check.passed()) tally_.total.failure = differs_from_reference;
  }
  if (groups_.all().any(!tally_.total.finished())) return std::nullopt;
  Image image = finished_image();
  if (std::isfinite(
          groups_.all().sum(part_->mean(image.velocity) + part_->mean(image.illumination))))
    return image;
  tally_.total.checks.push_back({"finite", 1, 0});
  tally_.total.failure =
      "the image is not finite; lower the sources' amplitude, or use double precision";
  return std::nullopt;
}

template <class Real>
Check SurveyImager<Real>::compare_with_reference(Index shot, std::optional<double> band) {
  const Region region("verify");
  SharedShotSetup<Real> plain = shared_;
  plain.variant = &find_variant("reference");
  plain.tiles = choose_tiles(problem_, *plain.variant);
  const Tally before = tally_;
  ImageSum found(problem_);
  ImageSum expected(problem_);
  add_shot(shot, band, shared_, found, [](Index) { return true; });
  add_shot(shot, band, plain, expected, [](Index) { return true; });
  tally_ = before;
  return compare(problem_, found.correlations.image, expected.correlations.image,
                 round_off_after<Real>(2 * problem_.last_step()));
}

// K = rho c^2, so dK / K = 2 dc / c.
template <class Real>
Image SurveyImager<Real>::finished_image() {
  ImageSum sum = std::move(*sum_);
  sum_.reset();
  restored_.clear();
  sum.merge(across_groups_);
  const Region region("image");
  auto& [image, illumination] = sum.correlations;
  Index n = 0;
  for_each_fluid(problem_.subdomain(), shared_.material, [&](const Index3&, const Fluid& fluid) {
    const double contrast = 2 / fluid.velocity();
    image[n] *= contrast / fluid.modulus;
    illumination[n++] *= contrast * contrast;
  });
  return {part_->folded(image), part_->folded(illumination), sum.misfit};
}

template <class Real>
ModelVector SurveyImager<Real>::velocity() const {
  return on_nodes(&Fluid::velocity);
}

template <class Real>
ModelVector SurveyImager<Real>::density() const {
  return on_nodes(&Fluid::density);
}

template <class Real>
ModelVector SurveyImager<Real>::on_nodes(double (Fluid::*quantity)() const) const {
  const Box own = intersect(problem_.subdomain(), problem_.config.grid.model_box());
  ModelVector values;
  for_each_fluid(problem_.subdomain(), shared_.material, [&](const Index3& at, const Fluid& fluid) {
    if (own.contains(at)) values.push_back((fluid.*quantity)());
  });
  return values;
}

template <class Real>
void SurveyImager<Real>::set_velocity(const ModelVector& velocity) {
  std::vector<double> moduli = part_->extended(velocity);
  auto value = moduli.begin();
  for_each_fluid(problem_.subdomain(), shared_.material, [&](const Index3&, const Fluid& fluid) {
    *value *= *value / fluid.buoyancy;
    ++value;
  });
  value = moduli.begin();
  shared_.material.modulus.on_host(Access::write, [&](const GridSpan<Real>& modulus) {
    for_each_point(box_of(problem_.subdomain().extents()),
                   [&](const Index3& at) { modulus(at) = static_cast<Real>(*value++); });
  });
}

template <class Real>
Outcome SurveyImager<Real>::outcome() const {
  Tally tally = tally_;
  tally.total.step = problem_.time.steps;
  shared_.sample.add_to(tally.total);
  tally.merge(groups_);
  Outcome outcome = basic_outcome(request_, problem_, shared_, tally.total);
  outcome.description.emplace_back("data", data_summary_);
  outcome.description.emplace_back("storage", describe_storage(plan_));
  outcome.results.insert(outcome.results.end(), {{"shots_run", tally.finished},
                                                 {"stored_states", plan_.states},
                                                 {"stored_steps", plan_.longest_segment},
                                                 {"storage_bytes", plan_.bytes},
                                                 {"forward_runs", plan_.forward_runs}});
  outcome.kernels = imaging_models(outcome.kernels, {"forward", "recompute", "adjoint"});
  return outcome;
}

template class SurveyImager<float>;
template class SurveyImager<double>;

}  // namespace ridgepoint::iwave

#include "miniapps/pvfmm_vlist/fmm_run.hpp"

#include <cmath>

#include "common/app/time_loop.hpp"
#include "common/base/hash.hpp"
#include "common/base/text.hpp"
#include "miniapps/pvfmm_vlist/kernels/work.hpp"
#include "miniapps/pvfmm_vlist/output/results_file.hpp"

namespace ridgepoint::fmm {
namespace {

constexpr Index boxes_checked = 12;
constexpr Index crowded_leaf = 20'000;

std::string checksum(const Comm& comm, std::span<const double> values, Index first) {
  std::uint64_t sum = 0;
  for (const double value : values) sum += checksum_term(first++, value);
  return format_hash(comm.sum(sum));
}

/// Half the sum of each density times its field.
double energy(const Problem& problem, std::span<const double> fields) {
  const Quantity quantity = problem.config.method.quantity;
  const int components = density_components(quantity);
  long double sum = 0;
  for (std::size_t n = 0; n < problem.sources.densities.size(); ++n) {
    sum += problem.sources.densities[n] *
           fields[n / components * field_components(quantity) + n % components];
  }
  return problem.comm.sum(static_cast<double>(sum)) / 2;
}

}  // namespace

FmmRun::FmmRun(Job& job, const Problem& problem, const Method& method)
    : job_(job), problem_(problem), comm_(problem.comm), method_(method) {
  const Region region("setup");
  fmm_ =
      std::make_unique<Fmm>(comm_, problem.points(), method, find_variant(job.options().variant));
  setup_seconds_ = comm_.max(region.elapsed());
  tree_ = tree_figures(fmm_->domain());
  if (tree_.fullest_leaf > std::max(method.leaf_size(), crowded_leaf)) {
    job.warn(fmt::format(
        "{} particles are so close together (within 2e-13 of the size of the whole set) that the "
        "tree cannot separate them; they are summed directly, which is correct but slow",
        tree_.fullest_leaf));
  }
}

void FmmRun::run_fmm() {
  evaluate([&] { fields_ = fmm_->evaluate(problem_.sources.densities); });
  const Region region("verify");
  const Index samples = problem_.config.samples * (job_.options().verify ? 10 : 1);
  error_ = sample_error(problem_, method_, fields_, samples);
}

Outcome FmmRun::conclude_fmm(const SampleCheck& sample) {
  Outcome outcome = common_outcome();
  add_errors(outcome);
  if (!problem_.other_targets) {
    const double total = energy(problem_, fields_);
    outcome.results.emplace_back("energy", total);
    outcome.description.emplace_back("energy", fmt::format("{:.12g}", total));
  }
  const Index first = problem_.targets().first * field_components(method_.quantity);
  outcome.results.emplace_back("checksum", checksum(comm_, fields_, first));
  add_answer(outcome, first);
  sample.add_to(outcome);
  if (job_.options().verify) {
    if (all_passed(outcome.checks)) outcome.failure = differs_from_reference;
    outcome.checks.push_back(against_reference());
  }
  if (outcome.status() == Status::done || (sample.passed() && std::isfinite(error_.judged)))
    write_results(job_.folder(), problem_, fields_);
  return outcome;
}

Outcome FmmRun::run_vlist() {
  set_random_multipoles(*fmm_);
  evaluate([&] { fmm_->evaluate_vlist(); });
  const Region region("verify");
  const double error =
      vlist_error(*fmm_, method_, boxes_checked * (job_.options().verify ? 10 : 1));
  Outcome outcome = common_outcome();
  outcome.description.emplace_back(
      "error", fmt::format("{:.2g}, relative to M2L translations with dense matrices", error));
  outcome.results.emplace_back("relative_error", error);
  outcome.results.emplace_back("checksum", format_hash(locals_checksum(*fmm_)));
  outcome.checks.push_back(
      {"matches_dense_m2l", error, method_.vlist.single_precision ? 1e-5 : 1e-13});
  outcome.failure =
      "the V-list's results differ from those of dense M2L translations; compare with --variant "
      "reference";
  return outcome;
}

void FmmRun::evaluate(const std::function<void()>& evaluation) {
  const Index count = problem_.config.evaluations;
  const auto evaluate_once = [&](Index done) {
    evaluation();
    return done + 1;
  };
  const LoopEnd end = run_time_loop(job_, {.region = "evaluate",
                                           .item = "evaluation",
                                           .last = count,
                                           .in_lockstep = true,
                                           .advance = evaluate_once});
  evaluation_seconds_ = end.seconds / static_cast<double>(count);
  vlist_seconds_ = comm_.max(fmm_->vlist_seconds()) / static_cast<double>(count);
}

Outcome FmmRun::common_outcome() const {
  const Index sources = problem_.sources.total;
  const Index targets = problem_.targets().total;
  Outcome outcome{
      .figure_of_merit =
          tree_.m2l_pairs > 0 ? static_cast<double>(tree_.m2l_pairs) / vlist_seconds_ : 0,
      .unit = "pairs/s",
      .description = describe_input(problem_.config, method_, sources, targets),
      .results = {{"particles", sources},
                  {"targets", targets},
                  {"setup_seconds", setup_seconds_},
                  {"evaluation_seconds", evaluation_seconds_},
                  {"vlist_seconds", vlist_seconds_}},
      .chosen = {{"order", Index{method_.order}}, {"max_per_leaf", method_.leaf_size()}},
      .kernels = kernel_models(method_.vlist.single_precision)};
  add_tree(tree_, outcome);
  outcome.description.emplace_back(
      "time",
      fmt::format("{:.3g} s to set up, {:.3g} s per evaluation, of which the V-list takes {:.3g} s",
                  setup_seconds_, evaluation_seconds_, vlist_seconds_));
  return outcome;
}

void FmmRun::add_errors(Outcome& outcome) const {
  const bool gradient = method_.quantity == Quantity::potential_and_gradient;
  outcome.description.emplace_back(
      "error", fmt::format("{:.2g}{}, relative to direct sums at {} targets", error_.relative,
                           gradient ? fmt::format(" (gradient {:.2g})", error_.gradient) : "",
                           error_.samples));
  outcome.results.emplace_back("relative_error", error_.relative);
  if (gradient) outcome.results.emplace_back("gradient_error", error_.gradient);

  const Index not_finite =
      comm_.sum(std::ranges::count_if(fields_, [](double value) { return !std::isfinite(value); }));
  outcome.checks = {{"finite", static_cast<double>(not_finite), 0},
                    {"matches_direct_sums", error_.judged, error_limit(method_)}};
  outcome.failure = not_finite > 0 ? "the results are beyond the range of a double; use other units"
                                   : "the error is far above what this order usually gives";
  if (error_.cancels && outcome.status() == Status::done) {
    job_.warn(
        fmt::format("the sources nearly cancel at the targets, so the relative error is {:.2g}; "
                    "a higher order lowers it",
                    std::max(error_.relative, error_.gradient)));
  }
  if (const auto accuracy = problem_.config.accuracy) {
    if (outcome.status() == Status::done)
      outcome.failure =
          "even the highest order does not reach the requested accuracy; allow a larger error in "
          "'accuracy'";
    outcome.checks.push_back({"accuracy", error_.relative, *accuracy});
  }
}

/// Two runs may have different trees, so they agree only within the method's error.
void FmmRun::add_answer(Outcome& outcome, Index first) const {
  double sum = 0;
  for (const double value : fields_) sum += fingerprint_term(first++, value);
  outcome.results.emplace_back("fingerprint", comm_.sum(sum));
  const double error = std::max({error_.relative, error_.gradient, method_.usual_error()});
  outcome.answer["fingerprint"] = 30 * error * norm(comm_, fields_);
}

/// Both have the same tree and the same error of the method, so they differ by round-off only.
Check FmmRun::against_reference() {
  const Region region("verify");
  fmm_.reset();
  Fmm reference(comm_, problem_.points(), method_, find_variant("reference"));
  return {"matches_reference",
          relative_difference(comm_, fields_, reference.evaluate(problem_.sources.densities)),
          method_.vlist.single_precision ? error_limit(method_)
                                         : std::max(method_.usual_error() / 1e3, 1e-9)};
}

}  // namespace ridgepoint::fmm

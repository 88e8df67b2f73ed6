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

}  // namespace

FmmRun::FmmRun(Job& job, const Problem& problem)
    : job_(job),
      problem_(problem),
      comm_(problem.comm),
      method_(problem.config.method),
      solver_(std::make_unique<Solver>(comm_, problem.points(), method_,
                                       find_variant(job.options().variant))),
      tree_(tree_figures(solver_->fmm().domain())) {
  if (tree_.fullest_leaf > std::max(method_.leaf_size(), crowded_leaf)) {
    job.warn(fmt::format(
        "{} particles are so close together (within 2e-13 of the size of the whole set) that the "
        "tree cannot separate them; they are summed directly, which is correct but slow",
        tree_.fullest_leaf));
  }
}

Outcome FmmRun::run_fmm(const SampleCheck& sample) {
  const std::span densities(problem_.sources.densities);
  const auto find_fields = [&] { fields_ = solver_->fmm().evaluate(densities); };
  evaluate(find_fields);
  std::optional<Region> region(std::in_place, "verify");
  const ExactSample exact(comm_, problem_.points(), method_, densities,
                          problem_.config.samples * (job_.options().verify ? 10 : 1));
  region.reset();
  if (sample.passed()) {
    solver_->meet_accuracy(exact, fields_, [&](int order, double error) {
      method_ = solver_->method();
      tree_ = tree_figures(solver_->fmm().domain());
      job_.note(fmt::format(
          "order {} has an error of {:.2g}; trying {}", order, error,
          method_.order > order ? fmt::format("order {}", method_.order) : "larger leaves"));
      evaluate(find_fields);
    });
  }
  error_ = judge(exact, method_, fields_);
  Outcome outcome = common_outcome();
  add_errors(exact, outcome);
  if (method_.period) add_background(problem_, outcome);
  if (!problem_.other_targets) add_energy(problem_, fields_, outcome);
  const Index first = problem_.targets().first * field_components(method_.quantity);
  outcome.results.emplace_back("checksum", checksum(comm_, fields_, first));
  add_answer(outcome, first);
  sample.add_to(outcome);
  if (job_.options().verify) {
    if (all_passed(outcome.checks)) outcome.failure = differs_from_reference;
    outcome.checks.push_back(against_reference());
  }
  const bool is_usable = outcome.status() == Status::done ||
                         (sample.passed() && std::isfinite(error_.judged.larger()));
  if (is_usable && problem_.config.writes_fields) write_results(job_.folder(), problem_, fields_);
  return outcome;
}

Outcome FmmRun::run_vlist() {
  set_random_multipoles(solver_->fmm());
  evaluate([&] { solver_->fmm().evaluate_vlist(); });
  const Region region("verify");
  const double error =
      vlist_error(solver_->fmm(), method_, boxes_checked * (job_.options().verify ? 10 : 1));
  Outcome outcome = common_outcome();
  outcome.description.emplace_back(
      "error", fmt::format("{:.2g}, relative to M2L translations with dense matrices", error));
  outcome.results.emplace_back("relative_error", error);
  outcome.results.emplace_back("checksum", format_hash(locals_checksum(solver_->fmm())));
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
  vlist_seconds_ = comm_.max(solver_->fmm().vlist_seconds()) / static_cast<double>(count);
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
                  {"setup_seconds", solver_->setup_seconds()},
                  {"evaluation_seconds", evaluation_seconds_},
                  {"vlist_seconds", vlist_seconds_}},
      .chosen = {{"order", Index{method_.order}},
                 {"max_per_leaf", method_.leaf_size()},
                 {"vlist.precision", method_.vlist.single_precision ? "single" : "double"}},
      .kernels = kernel_models(method_.vlist.single_precision)};
  if (method_.single_precision_sums) outcome.chosen["precision"] = "single";
  add_tree(tree_, outcome);
  outcome.description.emplace_back(
      "time",
      fmt::format("{:.3g} s to set up, {:.3g} s per evaluation, of which the V-list takes {:.3g} s",
                  solver_->setup_seconds(), evaluation_seconds_, vlist_seconds_));
  return outcome;
}

void FmmRun::add_errors(const ExactSample& exact, Outcome& outcome) const {
  const bool gradient = method_.quantity == Quantity::potential_and_gradient;
  const auto& [error, judged, cancels] = error_;
  outcome.description.emplace_back(
      "error", fmt::format("{:.2g}{}, relative to {} sums at {} targets", error.value,
                           gradient ? fmt::format(" (gradient {:.2g})", error.gradient) : "",
                           method_.period ? "Ewald" : "direct", exact.size()));
  outcome.results.emplace_back("relative_error", error.value);
  if (gradient) outcome.results.emplace_back("gradient_error", error.gradient);
  if (const char* const output = exact.vanishing_output()) {
    job_.note(
        fmt::format("the exact {} is zero or nearly so at the targets, so its error is "
                    "relative to the size that the other output suggests for it",
                    output));
  }

  const Index not_finite =
      comm_.sum(std::ranges::count_if(fields_, [](double value) { return !std::isfinite(value); }));
  const std::string matches = method_.period ? "matches_ewald_sums" : "matches_direct_sums";
  const ByOutput limit = error_limit(method_);
  outcome.checks = {{"finite", static_cast<double>(not_finite), 0},
                    {matches, judged.value, limit.value}};
  if (gradient) outcome.checks.push_back({"gradient_" + matches, judged.gradient, limit.gradient});
  outcome.failure = not_finite > 0 ? "the results are beyond the range of a double; use other units"
                                   : "the error is far above what this order usually gives";
  if (cancels && outcome.status() == Status::done && !method_.accuracy) {
    job_.warn(
        fmt::format("the sources nearly cancel at the targets, so the relative error is {:.2g}; "
                    "a higher order lowers it",
                    error.larger()));
  }
  if (method_.accuracy) {
    if (outcome.status() == Status::done) {
      outcome.failure = fmt::format(
          "{}even the highest order does not reach the requested accuracy; allow a larger error in "
          "'accuracy', or give an 'order' in its place",
          cancels ? "the sources nearly cancel at the targets, so " : "");
    }
    outcome.checks.push_back({"accuracy", error.larger(), *method_.accuracy});
  }
}

/// Two runs may have different trees, so they agree only within the method's error.
void FmmRun::add_answer(Outcome& outcome, Index first) const {
  double sum = 0;
  for (const double value : fields_) sum += fingerprint_term(first++, value);
  outcome.results.emplace_back("fingerprint", comm_.sum(sum));
  const double error = std::max(error_.relative.larger(), method_.usual_error());
  outcome.answer["fingerprint"] = 30 * error * norm(comm_, fields_);
}

/// Both have the same tree and the same error of the method, so they differ by round-off only.
Check FmmRun::against_reference() {
  const Region region("verify");
  solver_.reset();
  Fmm reference(comm_, problem_.points(), method_, find_variant("reference"));
  return {
      "matches_reference",
      relative_difference(comm_, fields_, reference.evaluate(problem_.sources.densities)),
      method_.rounds() ? error_limit(method_).value : std::max(method_.usual_error() / 1e3, 1e-9)};
}

}  // namespace ridgepoint::fmm

#include "miniapps/stencil_idioms/sweep.hpp"

#include <cmath>
#include <deque>

#include "common/app/progress.hpp"
#include "common/base/hash.hpp"
#include "common/base/text.hpp"
#include "common/io/files.hpp"
#include "common/model/sampling.hpp"
#include "common/parallel/runtime.hpp"
#include "miniapps/stencil_idioms/output/describe.hpp"
#include "miniapps/stencil_idioms/verify.hpp"

namespace ridgepoint::idioms {
namespace {

struct Case {
  Plan plan;
  std::string level;  ///< empty if the deck gave the size
  int threads;
  double seconds = INFINITY;  ///< for one sweep

  [[nodiscard]] double updates(int ranks) const {
    return static_cast<double>(plan.own.size() * plan.tiles.steps) * threads * ranks;
  }
};

std::vector<Case> list_cases(const Job& job, const Config& config, const SweepConfig& sweep) {
  const int ranks_on_a_node = job.comm().max(job.comm().node().size());
  const Variant& variant = find_variant(job.options().variant);
  if (memory_is_separate() || variant.name == "portable") {
    throw job.comm().shared(
        job.deck()["sweep"].error("a sweep times the caches of a CPU, so it needs a CPU build and "
                                  "another variant than 'portable'"));
  }
  std::vector<Case> cases;
  for (const int threads : sweep.threads) {
    std::vector<model::LevelSize> sizes;
    sizes.reserve(sweep.working_sets.size());
    for (const Index bytes : sweep.working_sets) sizes.push_back({"", bytes});
    if (sizes.empty()) sizes = model::level_sizes(ranks_on_a_node * threads);
    job.comm().together([&] {
      for (const Idiom& idiom : config.idioms) {
        Index3 last{};
        for (const auto& [level, bytes] : sizes) {
          const Index3 points = grid_of_size(idiom, bytes, config.value_bytes);
          if (std::exchange(last, points) == points) continue;  // both are below the least grid
          cases.push_back({make_plan(config, idiom, variant, points, {}), level, threads});
        }
      }
    });
  }
  return cases;
}

double most_bytes(const std::vector<Case>& cases) {
  double most = 0;
  for (const Case& each : cases) most = std::max(most, each.plan.bytes() * each.threads);
  return most;
}

/// Returns the number of values that are not finite afterwards.
template <class Real>
double time_case(const Comm& comm, Case& timed, double budget) {
  std::deque<Solver<Real>> solvers;
  for (int thread = 0; thread < timed.threads; ++thread) solvers.emplace_back(timed.plan);
  parallel_tasks("fill", timed.threads, [&](Index n) { solvers[n].state().fill_alone(); });
  const double seconds = model::least_seconds(
      comm, timed.threads, budget,
      [&](int n, Index sweeps) { solvers[n].advance_alone(sweeps * timed.plan.tiles.steps); });
  timed.seconds = std::min(timed.seconds, seconds);
  return count_not_finite(solvers.front());
}

std::string as_csv(const std::vector<Case>& cases, int ranks) {
  std::string text = "kernel,level,working_set_bytes,ranks,threads,nx,ny,nz,updates_per_s\n";
  for (const Case& each : cases) {
    const auto [nx, ny, nz] = each.plan.own.extents();
    text += fmt::format("{},{},{:.0f},{},{},{},{},{},{:.4e}\n", each.plan.idiom.label(), each.level,
                        each.plan.working_set(), ranks, each.threads, nx, ny, nz,
                        each.updates(ranks) / each.seconds);
  }
  return text;
}

model::Kernel timed_kernel(const Case& each, int ranks) {
  model::Kernel kernel = kernel_model(each.plan);
  const Index steps = each.plan.tiles.steps;
  kernel.name += " in " + (each.level.empty() ? with_prefix(kernel.working_set, "B") : each.level);
  kernel.working_set *= each.threads;
  kernel.timing = {.seconds = each.seconds,
                   .work = work_of_steps(each.plan, steps) * (each.updates(ranks) / steps),
                   .updates = each.updates(ranks),
                   .threads = each.threads};
  return kernel;
}

/// A line for each idiom and thread count, in which the cases follow each other.
void add_rates(Description& lines, const std::vector<Case>& cases, int ranks) {
  for (std::size_t n = 0; n < cases.size(); ++n) {
    const Case& each = cases[n];
    if (n == 0 || &cases[n - 1].plan.idiom != &each.plan.idiom ||
        cases[n - 1].threads != each.threads)
      lines.emplace_back(each.plan.idiom.label(),
                         fmt::format("{:<11}", format_count(each.threads, "thread") + ":"));
    lines.back().second += fmt::format(
        "  {} {:6.3f}", each.level.empty() ? with_prefix(each.plan.working_set(), "B") : each.level,
        each.updates(ranks) / each.seconds / 1e9);
  }
}

template <class Real>
Outcome sweep_in(Job& job, const Config& config, const SweepConfig& sweep) {
  const Comm& comm = job.comm();
  std::vector<Case> cases = list_cases(job, config, sweep);
  require_memory(comm, most_bytes(cases), "this sweep");
  job.begin_output();
  double not_finite = 0;
  double wrong = 0;
  {
    const Region region("sweep", Region::Kind::loop);
    const Index count = std::ssize(cases);
    Progress progress("case", 0, count * sweep.rounds, comm.is_root() && !job.options().quiet);
    for (Index n = 0; n < count * sweep.rounds; ++n) {
      not_finite += time_case<Real>(comm, cases[n % count], sweep.seconds);
      progress.update(n + 1);
    }
  }
  const Region region("check");
  for (const Idiom& idiom : config.idioms)
    wrong += differences_on_a_small_grid<Real>(config, idiom, cases.front().plan.variant);
  comm.on_root([&] { write_text(job.folder() / "sweep.csv", as_csv(cases, comm.size())); });

  Outcome outcome{
      .unit = "updates/s",
      .description =
          {{"sweep", "best 10^9 updates/s for each working set; 'speed' is their geometric mean"}},
      .results = {{"cases", std::ssize(cases)}},
      .checks = {{"finite", comm.sum(not_finite), 0}, {"small_grid", comm.max(wrong), 0}},
      .failure = differs_from_reference};
  add_rates(outcome.description, cases, comm.size());
  double logarithms = 0;
  for (const Case& each : cases) {
    logarithms += std::log(each.updates(comm.size()) / each.seconds);
    outcome.kernels.push_back(timed_kernel(each, comm.size()));
  }
  outcome.figure_of_merit = std::exp(logarithms / static_cast<double>(cases.size()));
  return outcome;
}

}  // namespace

Outcome run_sweep(Job& job, const Config& config, const SweepConfig& sweep) {
  return config.value_bytes == 4 ? sweep_in<float>(job, config, sweep)
                                 : sweep_in<double>(job, config, sweep);
}

Description plan_sweep(Job& job, const Config& config, const SweepConfig& sweep) {
  const std::vector<Case> cases = list_cases(job, config, sweep);
  const double seconds = static_cast<double>(std::ssize(cases) * sweep.rounds) * sweep.seconds;
  return {{"sweep", fmt::format("{} cases in {} rounds, which take {} plus the time to set them up",
                                cases.size(), sweep.rounds, format_duration(seconds))},
          {"memory", with_prefix(most_bytes(cases), "B") + " per rank (planned)"}};
}

}  // namespace ridgepoint::idioms

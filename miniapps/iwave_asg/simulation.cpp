#include "miniapps/iwave_asg/simulation.hpp"

#include <algorithm>
#include <optional>

#include "common/app/progress.hpp"
#include "common/base/text.hpp"
#include "common/parallel/runtime.hpp"
#include "common/simd/denormals.hpp"
#include "miniapps/iwave_asg/output/describe.hpp"
#include "miniapps/iwave_asg/output/snapshots.hpp"
#include "miniapps/iwave_asg/output/traces.hpp"
#include "miniapps/iwave_asg/setup/make_wavefield.hpp"
#include "miniapps/iwave_asg/setup/prepare.hpp"
#include "miniapps/iwave_asg/setup/tiles.hpp"
#include "miniapps/iwave_asg/verify.hpp"

namespace ridgepoint::iwave {
namespace {

/// Steps between looks at the energy. A look costs about as much as a step.
constexpr Index health_period = 240;

int wavefields(const Job& job) { return job.options().verify ? 2 : 1; }

bool all_passed(const std::vector<Check>& checks) {
  return std::ranges::all_of(checks, &Check::passed);
}

/// The first multiple of `period` after `step`; never, if the period is 0.
Index next_multiple(Index step, Index period) {
  return period == 0 ? most_steps : round_up(step + 1, period);
}

template <class Real>
Material<Real> set_up_material(Job& job, Problem& problem) {
  const Config& config = problem.config;
  const double bytes =
      footprint(config, problem.decomposition, problem.comm.rank()).total(wavefields(job));
  require_memory(
      problem.comm, bytes,
      fmt::format("{}: a grid of {}", config.grid_where.text, format_shape(config.grid.points)));
  const Material<Real> material = make_material<Real>(problem, load_model(job, problem));
  const double held = 2.0 * sizeof(Real) * static_cast<double>(material.buoyancy.values.size());
  require_memory(problem.comm, bytes - held + wavefields(job) * receiver_memory(problem),
                 fmt::format("{}: a run with {} traces of {} samples", config.receivers.where.text,
                             config.receivers.count(), problem.time.samples));
  return material;
}

template <class Real>
class Simulation {
 public:
  Simulation(Job& job, Problem& problem)
      : job_(job),
        problem_(problem),
        material_(set_up_material<Real>(job, problem)),
        solver_(make_solver(job.options().variant)),
        budget_(problem, energy(problem, solver_.wavefield())) {}

  Outcome run() {
    job_.begin_output();
    const double seconds = problem_.comm.max(time_loop());
    Outcome outcome = assess(seconds);
    if (!all_passed(outcome.checks)) {
      outcome.failure = fmt::format(
          "the solution blew up by step {} of {}; lower time.dt (up to {:g} s is safe), or the "
          "sources' amplitude if it overflows",
          solver_.step(), problem_.time.steps, round_down_digits(problem_.time.limits.safe, 4));
      return outcome;
    }
    if (!solver_.recorders().empty()) {
      const Region region("output");
      write_traces(job_.folder() / "traces.h5", problem_, solver_.recorders());
    }
    if (job_.options().verify) {
      outcome.checks.push_back(compare_with_reference());
      outcome.failure = "this variant does not compute what 'reference' does";
    }
    return outcome;
  }

 private:
  [[nodiscard]] Solver<Real> make_solver(const std::string& name) const {
    const Variant& variant = find_variant(name);
    return {problem_, make_wavefield(problem_, material_), variant,
            choose_tiles(problem_, variant)};
  }

  /// Returns its wall time on this rank. Stops early if the solution blows up.
  double time_loop() {
    const Index steps = problem_.time.steps;
    const Index snapshots = snapshot_period(problem_);
    const simd::FlushDenormals flush(thread_count());
    Progress progress("step", 0, steps, problem_.comm.is_root() && !job_.options().quiet);
    problem_.comm.barrier();
    double seconds = 0;
    for (bool healthy = true; healthy && solver_.step() < steps;) {
      const Region region("step");
      const Index snapshot = next_multiple(solver_.step(), snapshots);
      const Index look = next_multiple(solver_.step(), health_period);
      solver_.advance(std::min({steps, snapshot, look}));
      const Index step = solver_.step();
      if (step == look && step < steps) healthy = is_healthy();
      if (step == snapshot && healthy)
        write_snapshot(job_.folder(), problem_, solver_.wavefield(), step);
      progress.update(step);
      seconds += region.elapsed();
    }
    return seconds;
  }

  bool is_healthy() {
    const Region region("health");
    return all_passed(budget_.check(solver_.step(), energy(problem_, solver_.wavefield())));
  }

  Outcome assess(double seconds) {
    const Region region("checks");
    const Index points = box_of(problem_.decomposition.points).size();
    const double final_energy = energy(problem_, solver_.wavefield());
    const std::string sum = checksum(problem_, solver_.wavefield());
    const TimeAxis& time = problem_.time;
    Outcome outcome{.figure_of_merit =
                        static_cast<double>(points) * static_cast<double>(solver_.step()) / seconds,
                    .unit = "points/s",
                    .description = describe(problem_),
                    .results = {{"steps", solver_.step()},
                                {"dt", time.dt},
                                {"dt_limit", time.limits.courant},
                                {"points", points},
                                {"decomposition", problem_.decomposition.parts},
                                {"loop_seconds", seconds},
                                {"energy", final_energy},
                                {"checksum", sum}},
                    .chosen = {{"time.dt", time.dt},
                               {"receivers.sample_interval", time.sample_interval},
                               {"parallel.decomposition", problem_.decomposition.parts},
                               {"tiles.rows", solver_.tiles().rows},
                               {"tiles.planes", solver_.tiles().planes},
                               {"tiles.steps", solver_.tiles().steps}},
                    .checks = budget_.check(solver_.step(), final_energy)};
    const std::vector<Source>& sources = problem_.config.sources;
    for (std::size_t n = 0; n < sources.size(); ++n) {
      outcome.chosen[fmt::format("sources.{}.wavelet.ricker.delay", n)] = sources[n].wavelet.delay;
    }
    outcome.description.emplace_back("checksum", sum);
    return outcome;
  }

  Check compare_with_reference() {
    const Region region("verify");
    Solver<Real> reference = make_solver("reference");
    const Index steps = problem_.time.steps;
    const simd::FlushDenormals flush(thread_count());
    Progress progress("reference step", 0, steps, problem_.comm.is_root() && !job_.options().quiet);
    while (reference.step() < steps) {
      reference.advance(steps);
      progress.update(reference.step());
    }
    return compare(problem_, solver_, reference);
  }

  Job& job_;
  const Problem& problem_;
  Material<Real> material_;
  Solver<Real> solver_;
  EnergyBudget budget_;
};

template <class Real>
Outcome simulate_in(Job& job, Problem& problem) {
  auto simulation = [&] {
    const Region region("setup");
    return Simulation<Real>(job, problem);
  }();
  return simulation.run();
}

}  // namespace

Outcome simulate(Job& job) {
  Problem problem = outline(job, job.comm().size());
  return problem.config.double_precision ? simulate_in<double>(job, problem)
                                         : simulate_in<float>(job, problem);
}

Description plan(Job& job, int ranks) {
  Problem problem = outline(job, ranks);
  scan_model(job, problem);
  Description lines = describe(problem);
  // The first rank has the most points and the last the most layers.
  const Footprint first = footprint(problem.config, problem.decomposition, 0);
  const Footprint last = footprint(problem.config, problem.decomposition, ranks - 1);
  const bool first_is_larger = first.total(1) >= last.total(1);
  lines.emplace_back("memory",
                     describe(first_is_larger ? first : last, wavefields(job),
                              problem.decomposition.box(first_is_larger ? 0 : ranks - 1).size()));
  return lines;
}

}  // namespace ridgepoint::iwave

#include "miniapps/pic_deposit/output/outcome.hpp"

#include <limits>

#include "common/base/text.hpp"
#include "miniapps/pic_deposit/output/describe.hpp"
#include "miniapps/pic_deposit/setup/time_step.hpp"
#include "miniapps/pic_deposit/verify.hpp"

namespace ridgepoint::pic {
namespace {

Outcome rates(const Comm& comm, double pushes, double seconds, const FinalSteps& last) {
  Outcome outcome{.figure_of_merit = seconds > 0 ? comm.sum(pushes) / seconds : 0,
                  .unit = "particles/s",
                  .results = {{"loop_seconds", seconds}}};
  if (const double time = comm.max(last.seconds); time > 0)
    outcome.results.emplace_back("final_rate", comm.sum(pushes - last.pushes_before) / time);
  return outcome;
}

template <class T>
void add_results(const Simulation<T>& simulation, Outcome& outcome) {
  const Problem& problem = simulation.solver.problem();
  const Index own = simulation.solver.particle_count();
  const Index particles = simulation.particles();
  outcome.description = describe(problem.config, problem.partition, std::to_string(particles));
  outcome.results.insert(outcome.results.end(),
                         {{"steps", simulation.step()},
                          {"dt", problem.config.dt},
                          {"particles", particles},
                          {"most_particles_on_a_rank", problem.comm.max(own)},
                          {"rebalances", simulation.solver.mobile().plans()},
                          {"gauss_residual", simulation.baseline.gauss_residual},
                          {"energy_initial", simulation.log.rows.front().energies.total()},
                          {"energy_final", simulation.log.rows.back().energies.total()},
                          {"checksum", format_hash(checksum(simulation.solver))}});
  outcome.kernels = kernel_models(problem.config, problem.variant,
                                  simulation.solver.mobile().count(), problem.partition.own.size());
  outcome.chosen = {{"time.dt", problem.config.dt},
                    {"scheme.shape", Index{problem.config.order}},
                    {"scheme.solver", solver_name(problem.config)},
                    {"parallel.ranks", problem.partition.ranks.parts}};
  if (!problem.config.ndfx) outcome.chosen["time.cfl"] = default_cfl;
  if (!problem.config.tile)
    outcome.chosen["parallel.tile"] = problem.partition.tiles.box(0).extents();
}

/// Round-off grows no faster than the plasma frequency, but after that has had time to act, two
/// runs agree only in their total energy.
template <class T>
void add_answer(const Simulation<T>& simulation, Outcome& outcome) {
  const Config& config = simulation.solver.problem().config;
  const Energies& last = simulation.log.rows.back().energies;
  const auto steps = static_cast<double>(simulation.step());
  const double error =
      std::numeric_limits<T>::epsilon() + (config.spectral ? config.spectral->accuracy : 0);
  const double share =
      (100 + steps + std::sqrt(static_cast<double>(simulation.baseline.particles))) * error *
      std::exp(std::min(config.plasma_phase * steps, 100.0));
  outcome.results.emplace_back("field_energy", last.electric + last.magnetic);
  outcome.answer = {{"energy_final", std::min(share, config.energy_tolerance) * last.total()},
                    {"field_energy", std::min(share, 1.0) * last.total()}};
}

std::string failure_of(const Outcome& outcome, Index step, Index steps) {
  const auto failed = std::ranges::find_if_not(outcome.checks, &Check::passed);
  if (failed == outcome.checks.end()) return differs_from_reference;
  if (failed->name == "energy_growth") {
    return fmt::format(
        "by step {} of {}, the total energy has grown without a cause, which is numerical heating "
        "or an instability; use smaller cells, a shorter step, more particles or a higher "
        "scheme.shape",
        step, steps);
  }
  return fmt::format("the solution became invalid by step {} of {}; lower time.dt", step, steps);
}

}  // namespace

template <class T>
Outcome outcome_of(const Simulation<T>& simulation, std::vector<Check> checks, double seconds,
                   const FinalSteps& last) {
  const Problem& problem = simulation.solver.problem();
  Outcome outcome = rates(problem.comm, simulation.solver.pushes(), seconds, last);
  outcome.checks = std::move(checks);
  add_results(simulation, outcome);
  add_answer(simulation, outcome);
  outcome.failure = failure_of(outcome, simulation.step(), problem.config.steps);
  return outcome;
}

template Outcome outcome_of(const Simulation<float>&, std::vector<Check>, double,
                            const FinalSteps&);
template Outcome outcome_of(const Simulation<double>&, std::vector<Check>, double,
                            const FinalSteps&);

}  // namespace ridgepoint::pic

#include "miniapps/pic_deposit/sample.hpp"

#include "common/base/largest.hpp"
#include "miniapps/pic_deposit/setup/loading.hpp"
#include "miniapps/pic_deposit/setup/time_step.hpp"
#include "miniapps/pic_deposit/verify.hpp"

namespace ridgepoint::pic {
namespace {

/// In a step, the fields change a momentum by about as much as it has.
constexpr const char* sample_deck = R"yaml(
grid: {cells: [7, 5, 4], size: [7.0e-7, 6.0e-7, 4.4e-7]}
time: {steps: 1}
define: {wave: "sin(2.1e7 * x + 1.3e7 * y - 1.7e7 * z)"}
fields:
  electric: [{formula: "3e12 * wave"}, {formula: "1e12 - 2e12 * wave^2"}, {formula: "2e12 * wave^3"}]
  magnetic: [{formula: "4e3 * wave^2"}, {formula: "3e3 * wave"}, {formula: "1e3 - 5e3 * wave"}]
species:
  - {name: light, charge: -1, mass: 1, density: {formula: "1e25 * (2 + wave)"}, thermal: 0.5}
  - {name: heavy, charge: 2, mass: 5, density: 1.0e+25, thermal: 0.2, per_cell: 1}
)yaml";

Config sample_config(const Config& real, Index per_cell) {
  const std::array settings{fmt::format("species.0.per_cell={}", per_cell)};
  Config config = read_config(deck::load(sample_deck, "the sample", settings, deck_keys()));
  config.order = real.order;
  config.deposit = real.deposit;
  config.single = real.single;
  config.only = real.only == Only::gather ? Only::step : real.only;  // a gather leaves no result
  settle_time(config, {});
  return config;
}

}  // namespace

template <class T>
Check check_sample(const Problem& problem) {
  Check worst;
  for (const Index per_cell : {2, 37}) {
    const Config config = sample_config(problem.config, per_cell);
    const Problem sample(Comm::self(), config, problem.variant);
    Simulation<T> simulation(sample);
    simulation.baseline.density = load(simulation.solver, FileValues());
    simulation.baseline.particles = simulation.solver.particle_count();
    const Check check = against_reference(simulation.solver, simulation.baseline);
    worst = {check.name, max_abs(worst.value, check.value), std::max(worst.limit, check.limit)};
  }
  worst.value = problem.comm.max(worst.value);
  return worst;
}

template Check check_sample<float>(const Problem&);
template Check check_sample<double>(const Problem&);

}  // namespace ridgepoint::pic

#include <fmt/ranges.h>

#include "miniapps/pic_deposit/setup/time_step.hpp"
#include "miniapps/pic_deposit/verify.hpp"
#include "tests/support.hpp"

namespace ridgepoint::pic {
namespace {

Config config_of(const std::string& text) {
  Config config = read_config(deck::load(text, "test.yaml", {}, deck_keys()));
  settle_time(config, {});
  return config;
}

/// The names of the checks that fail after a few steps.
template <class T>
std::vector<std::string> failures(const Config& config, const Variant& variant) {
  const Problem problem(Comm::world(), config, variant);
  Simulation<T> simulation(problem);
  simulation.start(FileValues());
  while (simulation.step() < config.steps) simulation.solver.step();
  std::vector<Check> checks = check_state(simulation);
  checks.push_back(against_reference(simulation.solver, simulation.baseline));
  std::vector<std::string> names;
  for (const Check& check : checks) {
    if (!check.passed()) names.push_back(check.name);
  }
  return names;
}

TEST(Variants, AgreeWithTheReferenceOnRandomBoxesAndTiles) {
  test::Dice dice(6);
  for (const Variant& variant : variants()) {
    for (int choice = 0; choice < 12; ++choice) {
      const Index3 cells{dice.between(4, 6), dice.between(1, 4), dice.between(1, 3)};
      const Index3 tile = dice.triple(1, 5);
      const std::string deck = fmt::format(
          "{{grid: {{cells: [{}], size: [1e-6, 1e-6, 1e-6]}}, time: {{steps: 2}}, "
          "scheme: {{shape: {}, deposit: {}, precision: {}}}, "
          "parallel: {{tile: [{}], sort_every: 2}}, "
          "fields: {{magnetic: [1e3, {{formula: '1e9 * x'}}, -2e3]}}, "
          "species: [{{name: e, charge: -1, mass: 1, density: 1e25, thermal: {}, per_cell: {}}}]}}",
          fmt::join(cells, ","), 1 + choice % 3, choice / 3 % 2 == 0 ? "esirkepov" : "direct",
          choice < 6 ? "double" : "single", fmt::join(tile, ","), dice.toss() ? 0.1 : 3.0,
          dice.toss() ? dice.between(1, 3) : dice.between(10, 40));
      const Config config = config_of(deck);
      EXPECT_THAT((config.single ? failures<float> : failures<double>)(config, variant),
                  testing::IsEmpty())
          << variant.name << ": " << deck;
    }
  }
}

/// What fails if `damage` follows each visit that pushes.
template <void (*damage)(const Visit<double>&)>
std::vector<std::string> failures_with(const char* density = "1e25", const char* field = "0") {
  Variant broken = find_variant("tiled");
  broken.in_double = [](const Visit<double>& visit) {
    find_variant("tiled").run(visit);
    if (visit.stages.push && visit.count > 0) damage(visit);
  };
  return failures<double>(
      config_of(fmt::format("{{grid: {{cells: [4, 4, 4], size: [1e-6, 1e-6, 1e-6]}}, time: "
                            "{{steps: 2}}, fields: {{magnetic: [0, 0, {}]}}, species: [{{name: e, "
                            "charge: -1, mass: 1, density: {}, thermal: 0.1, per_cell: 2}}]}}",
                            field, density)),
      broken);
}

void leak_current(const Visit<double>& visit) {
  visit.sources[Index{visit.cells[0]} * source_width] += 1e-9 * visit.particles[0].charge;
}
void push_too_hard(const Visit<double>& visit) { visit.particles[0].momentum[1] += 1e-9; }
void spoil_current(const Visit<double>& visit) {
  visit.sources[Index{visit.cells[0]} * source_width] = NAN;
}

TEST(Checks, RefuseBrokenKernels) {
  EXPECT_THAT(failures_with<leak_current>(), test::ElementsAre("gauss_law", "matches_reference"));
  EXPECT_THAT(failures_with<leak_current>("1e16", "10"),
              test::ElementsAre("gauss_law", "matches_reference"));
  EXPECT_THAT(failures_with<push_too_hard>(), test::ElementsAre("matches_reference"));
  EXPECT_THAT(failures_with<spoil_current>(), testing::Contains("finite"));
}

TEST(Checks, NoticeALostParticle) {
  const Config config = config_of(
      "{grid: {cells: [4, 4, 4], size: [1, 1, 1]}, time: {steps: 0}, "
      "species: [{name: e, charge: -1, mass: 1, density: 1, per_cell: 2}]}");
  const Problem problem(Comm::world(), config, find_variant(tuned_variant));
  Simulation<double> simulation(problem);
  simulation.start(FileValues());
  if (problem.comm.is_root()) simulation.solver.mobile().on_host().tiles().front().remove(0);
  const Check count = check_state(simulation).at(1);
  EXPECT_EQ(count.name, "particle_count");
  EXPECT_EQ(count.value, 1);
  EXPECT_FALSE(count.passed());
}

}  // namespace
}  // namespace ridgepoint::pic

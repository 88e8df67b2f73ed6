#include "miniapps/xgc_push/verify.hpp"
#include "tests/support.hpp"

namespace ridgepoint::xgc {
namespace {

struct Ending {
  std::vector<std::string> failures;
  std::uint64_t checksum = 0;
  Index lost = 0;
};

/// The field is so weak, and the wall so near, that some particles are lost.
Ending run_with(const Comm& comm, const Variant& variant, Index particles, double volts = 20) {
  const std::string deck = fmt::format(
      "{{equilibrium: {{solovev: {{major_radius: 1.7, minor_radius: 0.5, field: 0.02, points: "
      "65}}}}, "
      "mesh: {{cells: 600, wall: 1.01}}, potential: {{amplitude: {}}}, particles: {{count: {}}}, "
      "time: {{dt: 5e-9, subcycles: 25, steps: 3}}}}",
      volts, particles);
  const Config config = read_config(deck::load(deck, "test.yaml", {}, deck_keys()), comm.size());
  const Tokamak tokamak(tabulate(config.solovev.value_or(Solovev{})), [&](const Separatrix& edge) {
    return make_rings(edge, config.rings.value_or(RingsConfig{}));
  });
  Solver solver(comm, config, tokamak, variant);
  solver.load();
  while (solver.step < config.steps) solver.take_step();
  std::vector<Check> checks = check_state(solver, drift_of(solver));
  checks.push_back(against_reference(solver));
  Ending ending{.checksum = checksum(solver), .lost = comm.sum(solver.lost)};
  for (const Check& check : checks) {
    if (!check.passed()) ending.failures.push_back(check.name);
  }
  return ending;
}

TEST(Variants, GiveTheBitsOfTheReferenceOnOneRank) {
  const Comm alone = Comm::world().split(Comm::world().rank());
  for (const Index particles : {1, 9, 203}) {
    const Ending expected = run_with(alone, find_variant("reference"), particles);
    EXPECT_TRUE(particles < 100 || expected.lost > 0);
    for (const Variant& variant : variants()) {
      const Ending found = run_with(Comm::world(), variant, particles);
      EXPECT_THAT(found.failures, testing::IsEmpty()) << variant.name;
      EXPECT_EQ(found.checksum, expected.checksum) << variant.name << ", " << particles;
      EXPECT_EQ(found.lost, expected.lost) << variant.name;
    }
  }
}

template <void (*damage)(Particle&)>
std::vector<std::string> failures_with() {
  const Variant broken{.push = [](const Push& push, std::span<Particle> particles) {
    find_variant("reference").push(push, particles);
    std::ranges::for_each(particles, damage);
  }};
  return run_with(Comm::world(), broken, 50, 0).failures;
}

void round_to_float(Particle& particle) { particle.state.r = static_cast<float>(particle.state.r); }
void speed_up(Particle& particle) { particle.state.v *= 1.05; }
void spoil(Particle& particle) { particle.state.z = particle.id == 7 ? NAN : particle.state.z; }

TEST(Checks, RefuseBrokenKernels) {
  EXPECT_THAT(failures_with<round_to_float>(), test::ElementsAre("matches_reference"));
  EXPECT_THAT(failures_with<speed_up>(), testing::Contains("energy"));
  EXPECT_THAT(failures_with<spoil>(), testing::Contains("finite"));
}

}  // namespace
}  // namespace ridgepoint::xgc

// Whole solvers on small, awkward problems.
#include "miniapps/iwave_asg/solver/solver.hpp"

#include <fmt/ranges.h>

#include <limits>

#include "common/parallel/device.hpp"
#include "common/parallel/threads.hpp"
#include "miniapps/iwave_asg/setup/material.hpp"
#include "miniapps/iwave_asg/setup/prepare.hpp"
#include "miniapps/iwave_asg/setup/tiles.hpp"
#include "miniapps/iwave_asg/verify.hpp"
#include "tests/support.hpp"

namespace ridgepoint::iwave {
namespace {

constexpr const char* base_deck = R"yaml(
grid: {points: [20, 18, 22], spacing: [10, 12, 9]}
model:
  velocity: {formula: "2000 + 300 * sin(x / 31 + y / 17 + z / 23)"}
  density: {formula: "1500 + 400 * cos(x / 19 - y / 29 + z / 13)"}
boundaries: {pml_points: 3}
time: {steps: 7}
initial: noise
sources:
  - {position: [13, 7, 4], amplitude: 1e-3, wavelet: {ricker: {frequency: 30, delay: 0}}}
  - {position: [20, 12, 9], amplitude: 2e-3, wavelet: {ricker: {frequency: 20, delay: 0}}}
receivers: {sample_interval: 0.0017, lines: [{from: [0, 0, 0], to: [190, 204, 189], count: 9}]}
)yaml";

/// A problem and the solvers of it.
template <class Real>
class Case {
 public:
  Case(const Comm& comm, std::vector<std::string> settings) : job_(make_job(comm, settings)) {
    const Request request = read_request(job_, comm.size());
    problem_ = decompose_problem(job_, request, comm, comm.size(), 0);
    material_ = make_material<Real>(problem(), load_model(job_, request, problem_));
  }

  [[nodiscard]] const Problem& problem() const { return problem_; }

  [[nodiscard]] std::unique_ptr<Solver<Real>> solve(const Variant& variant) const {
    auto solver = std::make_unique<Solver<Real>>(problem(), material_, variant,
                                                 choose_tiles(problem(), variant));
    while (solver->step() < problem().time.steps) solver->advance(problem().time.steps);
    return solver;
  }

 private:
  static Job make_job(const Comm& comm, std::vector<std::string>& settings) {
    settings.emplace_back(sizeof(Real) == 8 ? "scheme.precision=double"
                                            : "scheme.precision=single");
    return {"test", comm, {}, deck::load(base_deck, "test.yaml", settings, deck_keys()), {}};
  }

  Job job_;
  Problem problem_;
  Material<Real> material_;
};

/// Any order, layers, cut and tiles, with subdomains down to the thickness of the halo.
std::vector<std::string> random_settings(test::Dice& dice, int radius, bool is_flat = false) {
  Index3 parts{1, 1, 1};
  for (int left = Comm::world().size(), factor = 2; left > 1; ++factor) {
    for (; left % factor == 0; left /= factor) parts[dice.between(0, 2)] *= factor;
  }
  Index3 points = dice.triple(5, 30);
  for (int axis = 0; axis < 3; ++axis) points[axis] = std::max(points[axis], radius * parts[axis]);
  points[dice.between(0, 2)] += dice.between(0, 60);
  if (is_flat) {
    points = {points[0] * parts[1], 1, points[2]};
    parts = {parts[0] * parts[1], 1, parts[2]};
  }
  const Index3 tiles = dice.triple(1, 9);
  return {fmt::format("scheme.order={}", 2 * radius),
          fmt::format("grid.points={}", points),
          fmt::format("receivers.lines.0.to=[{}, {}, {}]", 10 * (points[0] - 1),
                      12 * (points[1] - 1), 9 * (points[2] - 1)),
          fmt::format("parallel={{decomposition: {}, halo: {}}}", parts,
                      dice.toss() ? "overlapped" : "blocking"),
          fmt::format("boundaries={{pml_points: {}, free_surface: {}}}", dice.between(0, 2) * 5,
                      dice.toss()),
          fmt::format("tiles={{rows: {}, planes: {}, steps: {}}}", 3 * tiles[0] - 2, tiles[1],
                      1 + tiles[2] / 3)};
}

/// Every variant on all ranks must give, bit for bit, what `reference` gives on one.
template <class Real>
void check_all_variants(const std::vector<std::string>& settings) {
  SCOPED_TRACE(fmt::format("{}", settings));
  const Case<Real> alone(Comm::self(), settings);
  const auto expected_solver = alone.solve(find_variant("reference"));
  const auto& expected = *expected_solver;
  const Case<Real> shared(Comm::world(), settings);
  const std::vector<Index> receivers = owned_receivers(shared.problem()).numbers;
  const Index samples = shared.problem().recorded_samples();
  for (const Variant& variant : variants()) {
    if (!variant.serves(alone.problem().config.equation)) continue;
    SCOPED_TRACE(variant.name);
    const auto found_solver = shared.solve(variant);
    const auto& found = *found_solver;
    EXPECT_EQ(checksum(shared.problem(), found.fields()),
              checksum(alone.problem(), expected.fields()));
    for (std::size_t c = 0; c < all_components.size(); ++c) {
      std::vector<Real> wanted;
      for (const Index r : receivers) {
        std::copy_n(&expected.recorders()[c].samples()[r * samples], samples,
                    std::back_inserter(wanted));
      }
      EXPECT_EQ(found.recorders()[c].samples(), wanted);
    }
  }
}

TEST(Solver, ResultsDependOnNeitherVariantNorRanksNorThreadsNorTiles) {
  test::Dice dice(Comm::world().size());
  for (int radius = 1; radius <= largest_radius; ++radius) {
    check_all_variants<float>(random_settings(dice, radius));
    check_all_variants<double>(random_settings(dice, radius));
  }
}

/// The bits of `kind` ask for elasticity, loss and 2-D. The sea floor slopes, and leaves the water.
std::vector<std::string> random_equation(test::Dice& dice, int radius, unsigned kind) {
  const bool is_flat = (kind & 4U) != 0;
  std::vector<std::string> settings = random_settings(dice, radius, is_flat);
  if (is_flat) settings.emplace_back("grid.dimensions=2");
  if ((kind & 2U) != 0) settings.emplace_back("model.q={formula: 30 + 10 * sin(x / 40 + z / 20)}");
  if ((kind & 1U) == 0) return settings;
  settings.insert(settings.end(),
                  {"equation=elastic", fmt::format("boundaries.sponge={}", dice.toss()),
                   fmt::format("model.shear_velocity={{formula: 'z < {} + x / 9 + y / 13 ? 0 : 900 "
                               "+ 99 * sin(x / 9)'}}",
                               20 * dice.between(-1, 3)),
                   "model.averaging=true", "sources.0.force=[300, 400, 500]",
                   "sources.1.moment_rate=[1e9, 2e9, 3e9, 4e9, 5e9, 6e9]"});
  return settings;
}

TEST(Solver, NorDoThoseOfTheOtherEquations) {
  test::Dice dice(10 + Comm::world().size());
  for (unsigned kind = 1; kind < 8; ++kind) {
    const int radius = 1 + (static_cast<int>(kind) + Comm::world().size()) % largest_radius;
    check_all_variants<float>(random_equation(dice, radius, kind));
    check_all_variants<double>(random_equation(dice, 1 + largest_radius - radius, kind));
  }
}

/// `reference`, with `Fault::apply(w, box)` after each pressure half step.
template <class Fault>
Variant broken_variant() {
  const auto sweep = [](const auto& w, const Sweep& task) {
    using Real = std::remove_cvref_t<decltype(w.pressure(0, 0, 0))>;
    std::get<SweepFunction<Real>>(find_variant("reference").sweep)(w, task);
    if (task.first == Half::pressure)
      Fault{}(w.pressure(task.boxes[0].lo[0], task.boxes[0].lo[1], task.boxes[0].lo[2]));
  };
  return {.name = "broken", .sweep = {sweep, sweep}};
}

TEST(Verify, RefusesBrokenKernels) {
  const Case<float> small(Comm::world(), {});
  const auto reference_solver = small.solve(find_variant("reference"));
  const auto& reference = *reference_solver;
  const auto passes = [&](const Variant& variant) {
    return compare(small.problem(), *small.solve(variant), reference).passed();
  };
  using SlightlyOff = decltype([](auto& p) { p += 1e-3F; });
  using NotANumber = decltype([](auto& p) { p = std::numeric_limits<float>::quiet_NaN(); });
  const auto idle = [](const auto& /*w*/, const Sweep& /*task*/) {};
  EXPECT_TRUE(passes(find_variant(tuned_or_portable(tuned_variant))));
  EXPECT_FALSE(passes(broken_variant<SlightlyOff>()));
  EXPECT_FALSE(passes(broken_variant<NotANumber>()));
  EXPECT_FALSE(passes({.name = "idle", .sweep = {idle, idle}}));
}

TEST(Verify, TheEnergyBudgetSeesGrowthAndNaN) {
  const Case<float> small(Comm::world(), {});
  const auto verdicts = [&](const Variant& variant) {
    const auto checks = EnergyBudget(small.problem(), 1)
                            .check(7, energy(small.problem(), small.solve(variant)->fields()));
    return std::pair(checks[0].passed(), checks[1].passed());
  };
  using Runaway = decltype([](auto& p) { p = 1e9F; });
  using NotANumber = decltype([](auto& p) { p = std::numeric_limits<float>::quiet_NaN(); });
  EXPECT_EQ(verdicts(find_variant("reference")), std::pair(true, true));
  EXPECT_EQ(verdicts(broken_variant<Runaway>()), std::pair(true, false));
  EXPECT_EQ(verdicts(broken_variant<NotANumber>()), std::pair(false, false));
}

}  // namespace
}  // namespace ridgepoint::iwave

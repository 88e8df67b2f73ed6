#include "miniapps/pic_deposit/app.hpp"

#include "common/parallel/device.hpp"
#include "miniapps/pic_deposit/config/config.hpp"
#include "miniapps/pic_deposit/kernels/variant.hpp"
#include "miniapps/pic_deposit/run.hpp"
#include "miniapps/pic_deposit/scaling.hpp"

namespace ridgepoint::pic {
namespace {

constexpr const char* self_test_deck = R"yaml(
grid: {cells: [16, 12, 12], size: [8e-7, 6e-7, 6e-7]}
species:
  - name: electrons
    charge: -1
    mass: 1
    density: 1e24
    per_cell: 4
    momentum: [{formula: "0.01 * sin(2 * pi * x / 8e-7)"}, 0, 0]
time: {steps: 20}
)yaml";

}  // namespace

App app() {
  return {.name = "pic_deposit",
          .description =
              "Simulates a plasma, and lasers in it, with the relativistic electromagnetic "
              "particle-in-cell\n"
              "(PIC) method: field gather, particle push, current deposit and Maxwell solver.\n"
              "Sample deck: inputs/pic_small.yaml",
          .keys = deck_keys(),
          .variants = summaries(variants()),
          .tuned = tuned_or_portable(tuned_variant),
          .outputs = {"energy.csv", "beams.csv", fmt::format("openpmd/step_{}.h5", step_digits),
                      fmt::format("reduced/step_{}.h5", step_digits), checkpoint_name},
          .balance =
              "a variant with tiles and parallel.balance, or a parallel.ranks that splits the "
              "dense plasma among several ranks",
          .self_test = {self_test_deck, "energy_final", 1e-09},
          .dry_run = plan,
          .run = run,
          .grow = grow,
          .loads = loads};
}

}  // namespace ridgepoint::pic

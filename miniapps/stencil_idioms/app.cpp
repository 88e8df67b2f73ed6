#include "miniapps/stencil_idioms/app.hpp"

#include "common/parallel/device.hpp"
#include "miniapps/stencil_idioms/config/config.hpp"
#include "miniapps/stencil_idioms/kernels/variant.hpp"
#include "miniapps/stencil_idioms/run.hpp"
#include "miniapps/stencil_idioms/scaling.hpp"

namespace ridgepoint::idioms {
namespace {

constexpr const char* self_test_deck = R"yaml(
kernel: heat3d
grid: {points: [40, 30, 24]}
time: {steps: 5}
)yaml";

}  // namespace

App app() {
  return {.name = "stencil_idioms",
          .description =
              "Times small streaming, gather, scatter and stencil kernels, so that their speeds "
              "can be\n"
              "compared with performance models such as the roofline.\n"
              "Sample deck: inputs/idioms_wave25.yaml",
          .keys = deck_keys(),
          .variants = summaries(variants()),
          .tuned = tuned_or_portable("time_blocked"),
          .tuned_for = [](const deck::Node& deck) { return read_config(deck).tuned(); },
          .outputs = {"state.h5", "sweep.csv"},
          .balance = "a grid that the ranks divide evenly",
          .self_test = {self_test_deck, "checksum", 0},
          .dry_run = plan,
          .run = run,
          .grow = grow,
          .loads = loads};
}

}  // namespace ridgepoint::idioms

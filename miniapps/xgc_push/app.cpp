#include "miniapps/xgc_push/app.hpp"

#include "common/parallel/device.hpp"
#include "miniapps/xgc_push/config/config.hpp"
#include "miniapps/xgc_push/kernels/variant.hpp"
#include "miniapps/xgc_push/output/results.hpp"
#include "miniapps/xgc_push/run.hpp"
#include "miniapps/xgc_push/scaling.hpp"

namespace ridgepoint::xgc {
namespace {

constexpr const char* self_test_deck = R"yaml(
equilibrium: {solovev: {major_radius: 2, minor_radius: 0.5, field: 1}}
mesh: {cells: 2000}
particles: {count: 1000}
time: {dt: 1e-9, steps: 3}
)yaml";

}  // namespace

App app() {
  return {
      .name = "xgc_push",
      .description =
          "Follows the guiding centres of electrons through the magnetic and electric fields of a\n"
          "tokamak, and deposits their charge on an unstructured mesh of triangles.\n"
          "Sample deck: inputs/xgc_small.yaml",
      .keys = deck_keys(),
      .variants = summaries(variants()),
      .tuned = tuned_or_portable(tuned_variant),
      .outputs = {results_name, checkpoint_name},
      .balance = "a parallel.domains that divides the number of planes",
      .self_test = {self_test_deck, "energy_error", 1e-09},
      .dry_run = plan,
      .run = run,
      .grow = grow,
      .loads = loads};
}

}  // namespace ridgepoint::xgc

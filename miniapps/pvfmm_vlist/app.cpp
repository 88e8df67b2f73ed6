#include "miniapps/pvfmm_vlist/app.hpp"

#include "common/parallel/device.hpp"
#include "miniapps/pvfmm_vlist/kernels/variant.hpp"
#include "miniapps/pvfmm_vlist/output/results_file.hpp"
#include "miniapps/pvfmm_vlist/run.hpp"
#include "miniapps/pvfmm_vlist/scaling.hpp"

namespace ridgepoint::fmm {
namespace {

constexpr const char* self_test_deck = R"yaml(
particles: {distribution: uniform, count: 10000}
order: 6
max_per_leaf: 50
)yaml";

}  // namespace

App app() {
  return {.name = "pvfmm_vlist",
          .description =
              "Computes the Laplace potential or the Stokes velocity of many particles with the\n"
              "kernel-independent fast multipole method (FMM). It can also time the V-list alone, "
              "which is\n"
              "the phase that does the multipole-to-local (M2L) translations.\n"
              "Sample deck: inputs/fmm_uniform.yaml",
          .keys = deck_keys(),
          .variants = summaries(variants()),
          .tuned = tuned_or_portable(tuned_variant),
          .outputs = {results_name},
          .balance = "a smaller max_per_leaf or fewer ranks",
          .self_test = {self_test_deck, "relative_error", 1e-06, 1e-05},
          .dry_run = plan,
          .run = run,
          .grow = grow,
          .loads = loads};
}

}  // namespace ridgepoint::fmm

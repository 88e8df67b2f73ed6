#include "miniapps/dg_octree/app.hpp"

#include "common/parallel/device.hpp"
#include "miniapps/dg_octree/config/config.hpp"
#include "miniapps/dg_octree/kernels/variant.hpp"
#include "miniapps/dg_octree/run.hpp"
#include "miniapps/dg_octree/scaling.hpp"

namespace ridgepoint::dg {
namespace {

constexpr const char* self_test_deck = R"yaml(
mesh: {forest: periodic, level: 2}
problem: plane_wave
degree: 5
time: {steps: 20}
)yaml";

}  // namespace

App app() {
  return {.name = "dg_octree",
          .description =
              "Solves the advection, acoustic or elastic wave equation with a high-order "
              "discontinuous\n"
              "Galerkin method, on an adaptive mesh of hexahedra (a forest of octrees).\n"
              "Sample deck: inputs/dg_plane_wave.yaml",
          .keys = deck_keys(),
          .shorthands = {{"-l", "mesh.level"}, {"-N", "degree"}},
          .variants = summaries(variants()),
          .tuned = tuned_or_portable(tuned_variant),
          .outputs = {fmt::format("snapshot_{}.vtkhdf", step_digits), "snapshots.vtkhdf.series",
                      "traces.h5", checkpoint_name},
          .balance = "a higher mesh.level or fewer ranks, so that each rank has more elements",
          .self_test = {self_test_deck, "l2_error", 1e-06, 0.001},
          .dry_run = plan,
          .run = run,
          .grow = grow,
          .loads = loads};
}

}  // namespace ridgepoint::dg

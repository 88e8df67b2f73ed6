#include "miniapps/dg_octree/app.hpp"

#include "miniapps/dg_octree/config/config.hpp"
#include "miniapps/dg_octree/kernels/variant.hpp"
#include "miniapps/dg_octree/run.hpp"
#include "miniapps/dg_octree/scaling.hpp"

namespace ridgepoint::dg {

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
          .tuned = tuned_variant,
          .outputs = {fmt::format("snapshot_{}.vtkhdf", step_digits), "snapshots.vtkhdf.series",
                      "traces.h5", checkpoint_name},
          .dry_run = plan,
          .run = run,
          .grow = grow};
}

}  // namespace ridgepoint::dg

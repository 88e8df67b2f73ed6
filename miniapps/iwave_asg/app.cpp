#include "miniapps/iwave_asg/app.hpp"

#include "miniapps/iwave_asg/config/config.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"
#include "miniapps/iwave_asg/simulation.hpp"

namespace ridgepoint::iwave {

App app() {
  App iwave{.name = "iwave_asg",
            .description = "3-D acoustic waves by finite differences on a staggered grid.",
            .keys = deck_keys(),
            .tuned = tuned_variant,
            .outputs = {"traces.h5", "snapshot_[0-9]*.h5", "snapshots.xdmf", "gather.png"},
            .dry_run = plan,
            .run = simulate};
  for (const Variant& variant : variants())
    iwave.variants.push_back({variant.name, variant.description});
  return iwave;
}

}  // namespace ridgepoint::iwave

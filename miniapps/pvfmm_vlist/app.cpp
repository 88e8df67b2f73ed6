#include "miniapps/pvfmm_vlist/app.hpp"

#include "miniapps/pvfmm_vlist/kernels/variant.hpp"
#include "miniapps/pvfmm_vlist/output/results_file.hpp"
#include "miniapps/pvfmm_vlist/run.hpp"
#include "miniapps/pvfmm_vlist/scaling.hpp"

namespace ridgepoint::fmm {

App app() {
  App pvfmm{.name = "pvfmm_vlist",
            .description = "The kernel-independent fast multipole method, and its V-list alone.",
            .keys = deck_keys(),
            .tuned = tuned_variant,
            .outputs = {results_name},
            .dry_run = plan,
            .run = run,
            .grow = grow};
  for (const Variant& variant : variants())
    pvfmm.variants.push_back({variant.name, variant.description});
  return pvfmm;
}

}  // namespace ridgepoint::fmm

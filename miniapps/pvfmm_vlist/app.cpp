#include "miniapps/pvfmm_vlist/app.hpp"

#include "miniapps/pvfmm_vlist/kernels/variant.hpp"
#include "miniapps/pvfmm_vlist/output/results_file.hpp"
#include "miniapps/pvfmm_vlist/run.hpp"
#include "miniapps/pvfmm_vlist/scaling.hpp"

namespace ridgepoint::fmm {

App app() {
  return {.name = "pvfmm_vlist",
          .description = "The kernel-independent fast multipole method, and its V-list alone.",
          .keys = deck_keys(),
          .variants = summaries(variants()),
          .tuned = tuned_variant,
          .outputs = {results_name},
          .dry_run = plan,
          .run = run,
          .grow = grow};
}

}  // namespace ridgepoint::fmm

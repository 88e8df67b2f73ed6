#include "miniapps/pic_deposit/app.hpp"

#include "miniapps/pic_deposit/config/config.hpp"
#include "miniapps/pic_deposit/kernels/variant.hpp"
#include "miniapps/pic_deposit/run.hpp"
#include "miniapps/pic_deposit/scaling.hpp"

namespace ridgepoint::pic {

App app() {
  return {
      .name = "pic_deposit",
      .description =
          "Simulates a plasma in a periodic box with the relativistic electromagnetic "
          "particle-in-cell\n"
          "(PIC) method: field gather, particle push, current deposit and Maxwell solver.\n"
          "Sample deck: inputs/pic_small.yaml",
      .keys = deck_keys(),
      .variants = summaries(variants()),
      .tuned = tuned_variant,
      .outputs = {"energy.csv", fmt::format("openpmd/step_{}.h5", step_digits), checkpoint_name},
      .dry_run = plan,
      .run = run,
      .grow = grow,
      .loads = loads};
}

}  // namespace ridgepoint::pic

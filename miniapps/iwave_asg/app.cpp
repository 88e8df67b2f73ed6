#include "miniapps/iwave_asg/app.hpp"

#include "miniapps/iwave_asg/config/config.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"
#include "miniapps/iwave_asg/output/tally.hpp"
#include "miniapps/iwave_asg/run.hpp"
#include "miniapps/iwave_asg/scaling.hpp"

namespace ridgepoint::iwave {
namespace {

constexpr const char* self_test_deck = R"yaml(
grid: {points: [41, 37, 45], spacing: [10, 10, 10]}
model: {velocity: {formula: "2000 + z"}, density: 1800}
time: {steps: 80}
boundaries: {pml_points: 10}
sources: [{position: [200, 180, 220], wavelet: {ricker: {frequency: 20}}}]
receivers: {positions: [[60, 70, 80], [331.5, 302.2, 343.9]]}
)yaml";

}  // namespace

App app() {
  App iwave{
      .name = "iwave_asg",
      .description =
          "Simulates 3-D acoustic waves, as in a seismic survey, with finite differences on "
          "a staggered\n"
          "grid, and records the pressure and the velocity at receivers.\n"
          "Sample deck: inputs/seam_small.yaml",
      .keys = deck_keys(),
      .variants = summaries(variants()),
      .tuned = tuned_variant(),
      .balance = "another parallel.decomposition, since ranks with absorbing layers work more",
      .self_test = {self_test_deck, "energy", 1e-06},
      .dry_run = plan,
      .run = run,
      .grow = grow,
      .loads = loads};
  const std::string shot = fmt::format("shot_{}/", step_digits);
  for (const std::string& name : std::vector<std::string>{
           "traces.h5", "traces?(_v[xyz]).@(sgy|su)", fmt::format("snapshot_{}.h5", step_digits),
           "snapshots.xdmf", checkpoint_name, finished_name}) {
    iwave.outputs.insert(iwave.outputs.end(), {name, shot + name});
  }
  return iwave;
}

}  // namespace ridgepoint::iwave

#include "miniapps/iwave_asg/app.hpp"

#include "common/parallel/device.hpp"
#include "miniapps/iwave_asg/config/config.hpp"
#include "miniapps/iwave_asg/imaging/image_sum.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"
#include "miniapps/iwave_asg/output/tally.hpp"
#include "miniapps/iwave_asg/par/translate.hpp"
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

/// With IWAVE's parameters, the traces also go into the files that those name.
void accept_parameters(App& app) {
  const auto files = std::make_shared<std::vector<DataFile>>();
  app.translate = [files](std::span<const std::string> arguments) {
    Translation translation = translate_parameters(arguments);
    *files = std::move(translation.data);
    return translation.deck;
  };
  app.run = [files](Job& job) {
    const bool has_parameters = !job.options().parameters.empty();
    if (has_parameters) job.comm().together([&] { refuse_changed_traces(job.options().settings); });
    Outcome outcome = run(job);
    if (!has_parameters || outcome.status() != Status::done) return outcome;
    job.comm().on_root([&] {
      for (const DataFile& file : *files) {
        fill_data_file(file, job.folder());
        outcome.description.emplace_back(name_of(file.component),
                                         "written to " + file.path.string());
      }
    });
    return outcome;
  };
}

}  // namespace

App app() {
  App iwave{
      .name = "iwave_asg",
      .description =
          "Simulates acoustic or elastic waves in 2-D or 3-D, as in a seismic survey, with finite\n"
          "differences on a staggered grid, and records the pressure and the velocity at "
          "receivers.\n"
          "It also migrates and inverts recorded data.\n"
          "In place of a deck, it takes the parameters of IWAVE's asg: par=FILE [KEY=VALUE...].\n"
          "Sample deck: inputs/seam_small.yaml",
      .keys = deck_keys(),
      .variants = summaries(variants()),
      .tuned = tuned_or_portable(tuned_variant),
      .balance = "another parallel.decomposition, since ranks with absorbing layers work more",
      .self_test = {self_test_deck, "energy", 1e-06},
      .dry_run = plan,
      .grow = grow,
      .loads = loads};
  const std::string shot = fmt::format("shot_{}/", step_digits);
  for (const std::string& name : std::vector<std::string>{
           "traces.h5", "traces?(_v[xyz]).@(sgy|su)", fmt::format("snapshot_{}.h5", step_digits),
           "snapshots.xdmf", checkpoint_name, finished_name}) {
    iwave.outputs.insert(iwave.outputs.end(), {name, shot + name});
  }
  iwave.outputs.insert(
      iwave.outputs.end(),
      {"image.h5", "image?(_filtered).@(sgy|rsf)", "model.h5", "model?(_density).@(sgy|rsf)",
       fmt::format("model_{}.h5", step_digits), "misfit.csv", group_pattern() + finished_name});
  accept_parameters(iwave);
  return iwave;
}

}  // namespace ridgepoint::iwave

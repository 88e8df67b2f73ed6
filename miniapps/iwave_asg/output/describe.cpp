#include "miniapps/iwave_asg/output/describe.hpp"

#include "common/base/text.hpp"
#include "miniapps/iwave_asg/imaging/observed.hpp"
#include "miniapps/iwave_asg/output/snapshots.hpp"
#include "miniapps/iwave_asg/setup/footprint.hpp"
#include "miniapps/iwave_asg/setup/pml.hpp"
#include "miniapps/iwave_asg/solver/receivers.hpp"

namespace ridgepoint::iwave {
namespace {

std::string describe_error(const Accuracy& accuracy) {
  const Arrival& echo = accuracy.echo;
  std::string text = fmt::format("about {:.2f} % at an offset of {:.0f} m",
                                 100 * accuracy.direct.error, accuracy.direct.distance);
  if (echo.error > accuracy.direct.error)
    text += fmt::format(", and {:.2f} % in an echo that travels {:.0f} m", 100 * echo.error,
                        echo.distance);
  if (accuracy.surface_wave.error > accuracy.direct.error)
    text += fmt::format(", and {:.2f} % in a surface wave", 100 * accuracy.surface_wave.error);
  return text + " (estimated)";
}

std::string describe_solids(const Problem& problem) {
  const ModelBounds& bounds = problem.bounds;
  const bool sponge = has_sponge(problem);
  if (!bounds.has_solid()) return "none, because the shear velocity is 0 everywhere";
  return fmt::format("shear velocity {:.5g} to {:.5g} m/s{}{}", bounds.shear_velocity.min,
                     bounds.shear_velocity.max, bounds.has_sea_floor() ? ", below a fluid" : "",
                     sponge ? "; the absorbing layers have a sponge" : "");
}

std::string describe_attenuation(const Problem& problem) {
  const Attenuation& fit = problem.attenuation;
  return fmt::format(
      "Q from {:.4g} up, with the velocities at {:.4g} Hz; {} mechanisms fit it within {:.2g} % "
      "from {:.3g} to {:.3g} Hz",
      1 / problem.bounds.largest_loss, problem.config.model.q_frequency, fit.mechanisms.size(),
      100 * fit.error, fit.lowest, fit.highest);
}

}  // namespace

Description describe(const Request& request, const Problem& problem) {
  const Config& config = problem.config;
  const Decomposition& decomposition = problem.decomposition;
  const ModelBounds& bounds = problem.bounds;
  const TimeAxis& time = problem.time;
  const Grid& grid = config.grid;
  Description lines{
      {"grid",
       fmt::format("{} points{}; {} points including the absorbing layers{}",
                   format_shape(grid.points), grid.dimensions == 2 ? " (2-D)" : "",
                   with_prefix(static_cast<double>(box_of(decomposition.points).size()), ""),
                   grid.free_surface ? ", free surface" : "")},
      {"model", fmt::format("velocity {:.5g} to {:.5g} m/s, density {:.5g} to {:.5g} kg/m^3",
                            bounds.velocity.min, bounds.velocity.max, bounds.density.min,
                            bounds.density.max)},
      {"scheme", fmt::format("order {} in space, {} precision", 2 * config.radius,
                             config.double_precision ? "double" : "single")},
      {"time", fmt::format("{} of {:g} s (the stability limit is {:g} s), ending at {:g} s",
                           format_count(time.steps, "step"), time.dt,
                           round_down_digits(time.limits.courant, 4), time.time(time.steps))},
      {"decomposition",
       fmt::format("{} ranks, each with up to {} points; {} halo exchange",
                   format_shape(decomposition.parts), format_shape(decomposition.largest()),
                   config.parallel.overlap ? "overlapped" : "blocking")}};
  const auto after_model = [&](const char* label, const std::string& text) {
    lines.emplace(lines.begin() + 2, label, text);
  };
  if (config.equation.lossy) after_model("attenuation", describe_attenuation(problem));
  if (config.equation.elastic) after_model("solids", describe_solids(problem));
  if (config.task != Task::model) lines.emplace(lines.begin(), "task", name_of(config.task));
  if (config.receivers.count() > 0) {
    lines.emplace_back(
        "traces",
        fmt::format("{} with {} {:g} s apart", format_count(config.receivers.count(), "receiver"),
                    format_count(time.samples, "sample"), time.sample_interval));
  }
  if (config.models_waves()) lines.emplace_back("phase error", describe_error(problem.accuracy));
  if (problem.last_step() + problem.lead_in() > time.steps) {
    lines.emplace_back(
        "correction",
        fmt::format(
            "the time steps' error is removed, with {} more steps before t = 0 and {} after "
            "the end",
            problem.lead_in(), problem.last_step() - time.steps));
  }
  if (request.survey.exists()) {
    lines.emplace_back(
        "survey",
        fmt::format("{}, each as described above, shared among {} of ranks",
                    format_count(request.shots(), "shot"), format_count(request.groups, "group")));
  }
  return lines;
}

std::string describe_data(const Request& request, const Problem& problem) {
  Index traces = 0;
  for (const RecordedShot& shot : request.data.shots) traces += std::ssize(shot.traces);
  const Sampling& sampling = request.data.sampling;
  return fmt::format("{} from {:g} to {:g} s{}", format_count(traces, "trace"), sampling.start,
                     sampling.time(sampling.count - 1),
                     needs_resampling(sampling, problem.time)
                         ? fmt::format(", resampled from {:g} s apart", sampling.interval)
                         : "");
}

std::string describe_memory(const Problem& problem, int wavefields) {
  // The first rank or the last: they have the layers, and about as many points as any.
  const auto of_rank = [&](int rank) { return footprint(problem, rank); };
  const int last = problem.decomposition.ranks() - 1;
  const int rank = of_rank(0).total(1) >= of_rank(last).total(1) ? 0 : last;
  const Footprint memory = of_rank(rank);
  const Index points = problem.decomposition.box(rank).size();
  const double sums = snapshot_memory(problem);
  const double traces = wavefields * mean_receiver_memory(problem);
  return fmt::format(
      "{} per rank (planned): fields {} ({:.3g} B per point), halos {}, absorbing layers {}{}{}",
      with_prefix(memory.total(wavefields) + sums + traces, "B"), with_prefix(memory.fields, "B"),
      memory.fields / static_cast<double>(points), with_prefix(memory.halos, "B"),
      with_prefix(memory.layers, "B"), sums > 0 ? ", snapshots " + with_prefix(sums, "B") : "",
      traces > 0.01 * memory.total(wavefields)
          ? ", traces " + with_prefix(traces, "B") + " if spread evenly"
          : "");
}

}  // namespace ridgepoint::iwave

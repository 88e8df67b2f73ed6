#include "miniapps/iwave_asg/setup/advice.hpp"

#include <algorithm>
#include <numbers>

#include "common/base/text.hpp"
#include "miniapps/iwave_asg/setup/pml.hpp"

namespace ridgepoint::iwave {
namespace {

/// A filter that changes the signal by less than this, in the L2 norm, is not mentioned.
constexpr double least_change_noted = 0.005;

bool on_free_surface(const Grid& grid, double depth) {
  return grid.free_surface && grid.fractional_index(2, depth) < 1e-6;
}

Index receivers_on_surface(const Config& config) {
  if (std::ranges::count(config.receivers.components, Component::pressure) == 0) return 0;
  Index on_surface = 0;
  config.receivers.points.for_each([&](Index /*number*/, const Point& position) {
    if (on_free_surface(config.grid, position[2])) ++on_surface;
  });
  return on_surface;
}

void refuse_slab(const Config& config) {
  for (int axis = 0; axis < 3; ++axis) {
    if (config.grid.points[axis] > 1 || config.grid.pml_points > 0 || !config.grid.has_axis(axis))
      continue;
    throw config.grid_where.error(
        "a grid with one point in {} and no absorbing layers is not 2-D: it is a thin slab "
        "between two walls, in which no wave travels. For a 2-D run in x and z, set "
        "grid.dimensions: 2. For a point source in a 2-D model, keep the one point and the layers "
        "(boundaries.pml_points: 20)",
        axis_names[axis]);
  }
}

/// A vertical force does move the surface of a fluid.
void refuse_silent_sources(const Config& config, const Survey& survey) {
  const auto depth = [](const Source& source) {
    return source.force && (*source.force)[2] != 0 ? INFINITY : source.position[2];
  };
  const Source highest = std::ranges::min(config.sources, {}, depth);
  const Point top{highest.position[0], highest.position[1], depth(highest)};
  constexpr auto cause = "is on the free surface, where it radiates nothing; move it down";
  if (!survey.exists() && on_free_surface(config.grid, top[2]))
    throw config.sources_where.error("the source at {} {}", format_point(top), cause);
  survey.shots.for_each([&](Index number, const Point& shot) {
    if (on_free_surface(config.grid, shot[2] + top[2]))
      throw config.sources_where.error("a source of shot {} {}", number + 1, cause);
  });
}

/// Times that were meant as milliseconds put a wavelet far outside the run, or make its samples far
/// too coarse for the grid.
void refuse_milliseconds(const Config& config, const TimeAxis& time, const Wavelet& wavelet) {
  const double end = time.time(time.steps);
  // No seismic file is sampled more finely than 0.05 ms, or 10 times more coarsely than its grid.
  const double interval = wavelet.sampling().value_or(Sampling{}).interval;
  const double coarseness = interval < 0.05 ? 0 : interval / time.limits.courant;
  if (coarseness > 100 || (coarseness > 10 && std::max(wavelet.peak_time(), 10 * interval) > end)) {
    throw config.sources_where.error(
        "a wavelet has samples {:g} s apart, but the run has steps of {:g} s and ends at {:g} s; "
        "are its times in milliseconds?",
        interval, time.dt, end);
  }
  // A short trial of a deck may well end before its wavelet, so `far` is at least 10,000 steps.
  const double far = std::max(10 * end, 1e4 * time.dt);
  const bool is_late = wavelet.onset() > far && !config.time.steps;
  if (!is_late && wavelet.begin() > -far) return;
  throw config.sources_where.error(
      "a wavelet {} at {:g} s, far outside the run, which goes from 0 to {:g} s; are its times in "
      "milliseconds?",
      is_late ? "sets in" : "begins", is_late ? wavelet.onset() : wavelet.begin(), end);
}

void warn_of_empty_results(Job& job, const Problem& problem) {
  const Config& config = problem.config;
  const TimeAxis& time = problem.time;
  const double end = time.time(time.steps);
  if (config.sources.empty() && !config.initial_noise)
    job.warn("there are no sources and 'initial' is zero, so the fields stay zero");
  if (const Index on_surface = receivers_on_surface(config);
      on_surface > 0 && !problem.bounds.has_solid_top) {
    job.warn(
        fmt::format("the pressure is always zero on the free surface, which has {}; "
                    "move receivers down to record it",
                    format_count(on_surface, "receiver")));
  }
  // A run of given steps is a timing, and may well end first.
  const auto late = std::ranges::find_if(
      config.wavelets, [&](const Wavelet& wavelet) { return wavelet.onset() > end; });
  if (late != config.wavelets.end() && !config.time.steps)
    job.warn(fmt::format("a wavelet sets in at {:g} s, after the run's end", late->onset()));
  if (config.snapshots.interval > end + time.dt / 2)
    job.warn(fmt::format(
        "snapshots.interval is longer than the run's {:g} s, so no snapshots will be written",
        end));
  if (!config.has_receivers && !config.receivers.formats.empty() &&
      config.receivers.formats != std::set{FileFormat::hdf5})
    job.warn("'receivers' has formats but no points, so there will be no traces");
}

void warn_of_thin_water(Job& job, const Problem& problem) {
  if (!problem.config.models_waves()) return;
  if (problem.bounds.has_film)
    job.warn(
        "some water is too shallow to hold a node below the surface. The grid has its weight but "
        "not its pressure, so a source in it radiates nothing, and a hydrophone records nothing; "
        "use a finer spacing in z if any lie there");
  if (problem.bounds.has_ceiling)
    job.warn(
        "a solid lies above a fluid. That boundary has mirror images, and lies midway between two "
        "nodes, so waves that run along "
        "it may be far less accurate than the phase error says; compare with a finer grid");
}

/// Measured against exact answers, the steps change the speed of a wave along the sea floor by
/// about 0.5 times the slope times k h. The run cannot know whether such waves matter to its user.
void warn_of_steps(Job& job, const Problem& problem) {
  const auto [in_x, in_y, level] = problem.bounds.shore_faces;
  if (in_x + in_y == 0 || !problem.config.models_waves()) return;
  const double slope =
      static_cast<double>(in_x + in_y) / static_cast<double>(std::max(level, in_x + in_y));
  const double frequency =
      std::ranges::max(problem.config.wavelets, {}, &Wavelet::peak_frequency).peak_frequency();
  const double wavenumber = 2 * std::numbers::pi * frequency / problem.bounds.surface_wave;
  job.warn(fmt::format(
      "the boundary between fluid and solid is not level, so the grid holds it as a staircase. "
      "Its steps scatter, and waves that run along it may travel about {:.2g} % too fast or too "
      "slowly. The phase error includes neither; both fall in proportion to the spacing",
      100 * std::min(0.5 * slope * wavenumber * problem.config.grid.spacing[2], 0.5)));
}

void note_filters(Job& job, const Accuracy& accuracy, const Correction& correction) {
  const auto most = std::ranges::max_element(accuracy.wavelets, {}, &FilteredWavelet::removed);
  if (most != accuracy.wavelets.end() && most->removed > least_change_noted) {
    job.warn(fmt::format(
        "the wavelet of sources[{}] is low-passed at {:.3g} Hz, because higher frequencies would "
        "not cross this grid accurately; that changes the pressure which it radiates by {:.2g} %",
        most - accuracy.wavelets.begin(), most->filter.cut_off(),
        std::min(100 * most->removed, 99.0)));
  }
  if (correction.anti_alias && correction.removed_from_traces > least_change_noted) {
    job.warn(fmt::format(
        "the traces are low-passed at {:.3g} Hz, so that they do not alias; that changes them by "
        "about {:.2g} %. A shorter receivers.sample_interval keeps more",
        correction.anti_alias->cut_off(), std::min(100 * correction.removed_from_traces, 99.0)));
  }
}

}  // namespace

void check_fluid_surface(const Config& config, const Survey& survey) {
  if (config.sources.empty()) return;
  refuse_silent_sources(config, survey);
  if (config.receivers.components.size() == 1 && config.receivers.count() > 0 &&
      receivers_on_surface(config) == config.receivers.count()) {
    throw config.receivers.where.error(
        "all the receivers lie on the free surface, where the pressure is always zero; move them "
        "down, or record vz");
  }
}

void check_geometry(const Config& config, const Survey& survey) {
  if (config.sources.empty()) return;
  refuse_slab(config);
  if (!config.equation.elastic) check_fluid_surface(config, survey);
  if (const double echo = pml_reflection(config.grid.pml_points);
      config.models_waves() && echo > config.accuracy.tolerance) {
    throw config.layers_where.error(
        "absorbing layers of {} reflect up to about {:.0f} % of a wave; use 10 or more, "
        "or 0 for walls that reflect everything",
        format_count(config.grid.pml_points, "point"), 100 * echo);
  }
}

void check_time_axis(const Config& config, const TimeAxis& time) {
  // Noise holds the unstable waves from the start, so the energy check is sure to see them grow.
  if (time.dt > time.limits.safe && !config.initial_noise) {
    throw config.time.dt_where.error(
        "with this model's contrasts, {:g} s may be unstable; up to {:g} s is safe. Lower "
        "it, or leave it out",
        time.dt, round_down_digits(time.limits.safe, 4));
  }
  for (const Wavelet& wavelet : config.wavelets) refuse_milliseconds(config, time, wavelet);
}

void advise(Job& job, const Problem& problem) {
  const Config& config = problem.config;
  warn_of_empty_results(job, problem);
  warn_of_steps(job, problem);
  warn_of_thin_water(job, problem);
  if (problem.correction) note_filters(job, problem.accuracy, *problem.correction);
  const auto starts_early = [](const Wavelet& wavelet) {
    return wavelet.begin() < 0 &&
           std::abs(wavelet(0)) > 0.01 * std::abs(wavelet(wavelet.peak_time()));
  };
  if (!problem.correction && std::ranges::any_of(config.wavelets, starts_early))
    job.warn("without time.correction, a wavelet is cut off at t = 0; increase its 'delay'");
  if (problem.time.dt > problem.time.limits.safe) {
    job.warn(
        fmt::format("with this model's contrasts, time.dt = {:g} s may be unstable; up to "
                    "{:g} s is safe",
                    problem.time.dt, round_down_digits(problem.time.limits.safe, 4)));
  }
  if (const double echo = pml_reflection(config.grid.pml_points); echo > 1e-3) {
    job.warn(
        fmt::format("absorbing layers of {} reflect up to about {:.2g} % of a wave; use 10 or more",
                    format_count(config.grid.pml_points, "point"), 100 * echo));
  }
}

}  // namespace ridgepoint::iwave

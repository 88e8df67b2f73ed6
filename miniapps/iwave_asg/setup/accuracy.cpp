#include "miniapps/iwave_asg/setup/accuracy.hpp"

#include <cmath>
#include <numbers>

#include "common/base/text.hpp"
#include "miniapps/iwave_asg/setup/closure.hpp"
#include "miniapps/iwave_asg/setup/coefficients.hpp"
#include "miniapps/iwave_asg/signal/time_dispersion.hpp"

namespace ridgepoint::iwave {
namespace {

/// A refusal gives the spacing for this error, unless the tolerance is lower still.
constexpr double advised_error = 0.01;

/// Searches for a spacing or a cut-off go down in steps of 3 %.
constexpr double search_ratio = 0.97;

/// An echo's path is made of so many equal legs, each with one quantile of the velocities.
constexpr int echo_legs = 64;

struct Leg {
  double velocity;           ///< m/s
  double length;             ///< m
  double depth_spacing = 0;  ///< for a surface wave, dz over the widest spacing
};

/// The slowest leg comes first.
using Path = std::vector<Leg>;

/// As much of a path as a wave covers in so many `seconds`.
Path covered(Path path, double seconds) {
  for (auto& [velocity, length, depth_spacing] : path) {
    length = std::clamp(seconds * velocity, 0.0, length);
    seconds -= length / velocity;
  }
  return path;
}

/// Along an axis of one point, no wave has far to go.
double widest_spacing(const Grid& grid) {
  double widest =
      std::min({grid.spacing[0], grid.spacing[grid.has_axis(1) ? 1 : 0], grid.spacing[2]});
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.points[axis] > 1) widest = std::max(widest, grid.spacing[axis]);
  }
  return widest;
}

double extent(const Grid& grid, int axis) {
  return static_cast<double>(grid.points[axis] - 1) * grid.spacing[axis];
}

double lowest_velocity(const Config& config, const ModelBounds& bounds) {
  return config.accuracy.lowest_velocity.value_or(bounds.slowest());
}

/// Between walls, it goes on for the run's whole `duration`.
Path echo_path(const Config& config, const ModelBounds& bounds, double duration) {
  double length = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (bounds.varies[axis] || (axis == 2 && config.grid.free_surface))
      length = std::max(length, 2 * extent(config.grid, axis));
  }
  Path path;
  double slowness = 0;
  for (int leg = 0; leg < echo_legs; ++leg) {
    const double velocity = std::clamp(bounds.histogram.quantile((leg + 0.5) / echo_legs),
                                       bounds.slowest(), bounds.velocity.max);
    path.push_back({std::max(velocity, config.accuracy.lowest_velocity.value_or(0)), 0});
    slowness += 1 / path.back().velocity / echo_legs;
  }
  if (config.grid.pml_points == 0) length = duration / slowness;
  for (Leg& leg : path) leg.length = length / echo_legs;
  return path;
}

/// The scheme at some spacing and time step.
struct Resolution {
  double spacing;  ///< m
  double dt;       ///< s
};

/// The phase that each line of a spectrum loses along a path, in radians. Plain leapfrog adds an
/// error of the other sign, which cancels only along an axis.
std::vector<double> phase_lags(const Config& config, const Resolution& resolution,
                               const Spectrum& spectrum, const Path& path) {
  const std::vector<double> coefficients = staggered_coefficients(config.radius);
  std::vector<double> lags;
  for (const auto& [frequency, power] : spectrum) {
    const double hastening =
        config.time.correction ? 0 : 1 - true_frequency(frequency, resolution.dt) / frequency;
    double delay = 0;
    for (const auto& [velocity, length, depth_spacing] : path) {
      const double half_phase = std::numbers::pi * frequency * resolution.spacing / velocity;
      const double slowing = 1 - numerical_wavenumber(coefficients, half_phase) / half_phase;
      const double at_boundary = surface_wave_error(config.radius, 2 * half_phase * depth_spacing);
      delay += length / velocity * std::max({slowing, hastening, at_boundary});
    }
    // From a quarter of a turn on, a frequency is as wrong as noise would be.
    lags.push_back(std::min(2 * std::numbers::pi * frequency * delay, std::numbers::pi / 2));
  }
  return lags;
}

/// What a filtered wavelet's trace is compared with.
enum class Against : bool { given_wavelet, filtered_wavelet };

double trace_error(const Spectrum& spectrum, const std::vector<double>& lags, const LowPass& filter,
                   Against against) {
  double difference = 0;
  double size = 0;
  for (std::size_t n = 0; n < spectrum.size(); ++n) {
    const double gain = filter.gain(spectrum[n].frequency);
    const double wanted = against == Against::filtered_wavelet ? gain : 1;
    difference += spectrum[n].power * std::norm(std::polar(gain, lags[n]) - wanted);
    size += spectrum[n].power * wanted * wanted;
  }
  return size > 0 ? std::sqrt(difference / size) : 0;
}

/// It removes what cannot travel along an axis at all. Its edge takes up the top quarter of the
/// band, where the grid is far off in any case.
LowPass widest_filter(const Config& config, const Resolution& resolution, double velocity) {
  const double highest =
      std::min(coefficient_sum(config.radius) * velocity / (std::numbers::pi * resolution.spacing),
               highest_corrected / resolution.dt);
  return {0.75 * highest, highest};
}

/// Whether a wavelet is a real source of low frequencies too: two to three octaves below `pass`,
/// its spectrum reaches a quarter of its highest value from there up.
bool is_broadband(const Spectrum& spectrum, double pass) {
  double low = 0;
  double highest = 0;
  for (std::size_t n = 1; n < spectrum.size(); ++n) {
    const auto [frequency, power] = spectrum[n];
    if (frequency < pass / 8) continue;
    const double width = frequency - spectrum[n - 1].frequency;
    highest = std::max(highest, std::sqrt(power / width) / frequency);
    if (frequency < pass / 4) low = highest;
  }
  return low > highest / 4;
}

/// A measured wavelet often has energy far above any grid's frequencies. It is filtered until what
/// is left travels along all `paths` with a fifth of the tolerated error, which by default is 2 %.
std::optional<LowPass> filter_for_broadband(const Config& config, const Resolution& resolution,
                                            const Spectrum& spectrum, LowPass filter,
                                            const std::array<Path, 2>& paths) {
  constexpr double least_removed = 0.01;
  if (share_removed(spectrum, filter) < least_removed) return std::nullopt;
  for (const Path& path : paths) {
    const std::vector<double> lags = phase_lags(config, resolution, spectrum, path);
    while (trace_error(spectrum, lags, filter, Against::filtered_wavelet) >
           config.accuracy.tolerance / 5)
      filter = {search_ratio * filter.pass, search_ratio * filter.stop};
  }
  if (!is_broadband(spectrum, filter.pass)) return std::nullopt;
  return filter;
}

/// The estimate for one deck, at any resolution.
class Estimator {
 public:
  Estimator(const Config& config, const ModelBounds& bounds, const TimeAxis& time,
            double longest_offset)
      : config_(config),
        resolution_{widest_spacing(config.grid), time.dt},
        duration_(time.time(time.steps)),
        direct_{lowest_velocity(config, bounds), longest_offset},
        surface_{bounds.surface_wave, longest_offset, config.grid.spacing[2] / resolution_.spacing},
        echo_(echo_path(config, bounds, duration_)) {
    for (const Wavelet& wavelet : config.wavelets) spectra_.push_back(wavelet.spectrum(duration_));
  }

  /// With the spacing and the step multiplied by `scale`.
  Accuracy operator()(double scale) const {
    Accuracy accuracy;
    for (std::size_t n = 0; n < spectra_.size(); ++n)
      add({scale * resolution_.spacing, scale * resolution_.dt}, n, accuracy);
    return accuracy;
  }

 private:
  void add(const Resolution& resolution, std::size_t number, Accuracy& accuracy) const {
    const Wavelet& wavelet = config_.wavelets[number];
    const Spectrum& spectrum = spectra_[number];
    // The filters depend on the grid alone, so that another receiver changes no other trace.
    const Grid& grid = config_.grid;
    const Leg diagonal{direct_.velocity,
                       std::hypot(extent(grid, 0), extent(grid, 1), extent(grid, 2))};
    const LowPass widest = widest_filter(config_, resolution, echo_.front().velocity);
    const auto narrower =
        config_.time.correction && wavelet.sampling()
            ? filter_for_broadband(config_, resolution, spectrum, widest, {Path{diagonal}, echo_})
            : std::nullopt;
    const LowPass filter = narrower.value_or(widest);
    accuracy.wavelets.push_back(
        {filter, share_removed(spectrum, filter), filtered(spectrum, filter)});

    const auto follow = [&](const Path& whole, Arrival& worst) {
      const Path path = covered(whole, duration_ - wavelet.onset());
      const double error =
          trace_error(spectrum, phase_lags(config_, resolution, spectrum, path), filter,
                      narrower ? Against::filtered_wavelet : Against::given_wavelet);
      if (error < worst.error) return;
      worst = {error, 0};
      for (const Leg& leg : path) worst.distance += leg.length;
    };
    // Even a receiver at the source needs a wave of one period to be resolved.
    const double period = std::min(1 / wavelet.peak_frequency(), wavelet.end() - wavelet.begin());
    follow({{direct_.velocity, std::max(direct_.length, period * direct_.velocity)}},
           accuracy.direct);
    accuracy.direct.distance = std::min(accuracy.direct.distance, direct_.length);
    if (echo_.front().length > 0) follow(echo_, accuracy.echo);
    if (std::isfinite(surface_.velocity) &&
        surface_.velocity >= config_.accuracy.lowest_velocity.value_or(0))
      follow({surface_}, accuracy.surface_wave);
  }

  const Config& config_;
  Resolution resolution_;
  double duration_;  ///< s
  Leg direct_;
  Leg surface_;
  Path echo_;
  std::vector<Spectrum> spectra_;
};

}  // namespace

Accuracy estimate_accuracy(const Config& config, const ModelBounds& bounds, const TimeAxis& time,
                           double longest_offset) {
  return Estimator(config, bounds, time, longest_offset)(1);
}

void require_accuracy(const Config& config, const ModelBounds& bounds, const TimeAxis& time,
                      double longest_offset) {
  const Estimator estimate(config, bounds, time, longest_offset);
  const Accuracy found = estimate(1);
  if (found.phase_error() <= config.accuracy.tolerance) return;

  const double goal = std::min(advised_error, config.accuracy.tolerance);
  double scale = 1;
  while (scale > 1e-6 && estimate(scale).phase_error() > goal) scale *= search_ratio;
  const double slowest = lowest_velocity(config, bounds);
  const bool is_mostly_faster = bounds.histogram.quantile(0.5) > 1.5 * slowest;
  throw config.accuracy.where.error(
      "the grid is too coarse for the wavelet: the phase error {} would be about {:.0f} %; use a "
      "spacing of at most {:g} m along every axis{}, which gives {:g} %, or a lower frequency. To "
      "accept more than {:g} %, raise accuracy.tolerance{}",
      found.surface_wave.error > std::max(found.direct.error, found.echo.error)
          ? fmt::format("of a surface wave at {:.0f} m/s and an offset of {:.4g} m",
                        bounds.surface_wave, found.surface_wave.distance)
      : found.direct.error >= found.echo.error
          ? fmt::format("at {:g} m/s and an offset of {:.4g} m", slowest, found.direct.distance)
          : fmt::format("of an echo that travels {:.4g} m", found.echo.distance),
      100 * found.phase_error(), round_down_digits(scale * widest_spacing(config.grid), 2),
      config.time.correction ? "" : " and a step shorter in proportion", 100 * goal,
      100 * config.accuracy.tolerance,
      is_mostly_faster || found.surface_wave.error > config.accuracy.tolerance
          ? ". If the slowest part of the model hardly matters, set accuracy.lowest_velocity"
          : "");
}

}  // namespace ridgepoint::iwave

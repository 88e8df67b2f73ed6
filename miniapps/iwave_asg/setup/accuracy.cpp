#include "miniapps/iwave_asg/setup/accuracy.hpp"

#include <cmath>
#include <numbers>

#include "common/base/text.hpp"
#include "miniapps/iwave_asg/setup/coefficients.hpp"
#include "miniapps/iwave_asg/signal/time_dispersion.hpp"

namespace ridgepoint::iwave {
namespace {

/// A refusal gives the spacing for this error, unless the tolerance is lower still.
constexpr double advised_error = 0.01;

/// One wavelet's way through the grid.
class Propagation {
 public:
  Propagation(const Config& config, const ModelBounds& bounds, const TimeAxis& time,
              const Wavelet& wavelet, double longest_offset, double spacing)
      : wavelet_(wavelet),
        coefficients_(staggered_coefficients(config.radius)),
        velocity_(config.accuracy.lowest_velocity.value_or(bounds.velocity.min)),
        spacing_(spacing),
        dt_(time.dt),
        corrected_(config.time.correction),
        highest_(std::min(coefficient_sum(config.radius) * velocity_ / (std::numbers::pi * spacing),
                          highest_corrected / time.dt)) {
    const double period = std::min(1 / wavelet.peak_frequency(), wavelet.end() - wavelet.begin());
    const double longest_time = time.time(time.steps) - wavelet.peak_time() + period / 2;
    seconds_ = std::clamp(longest_time, 0.0, std::max(longest_offset / velocity_, period));
  }

  [[nodiscard]] double distance() const { return seconds_ * velocity_; }

  /// It removes what cannot travel along an axis at all.
  [[nodiscard]] LowPass widest_filter() const { return {0.75 * highest_, highest_}; }

  [[nodiscard]] double removed_by(const LowPass& filter) const {
    double sum = 0;
    for (const auto& [frequency, power] : wavelet_.spectrum())
      sum += power * std::pow(1 - filter.gain(frequency), 2);
    return std::sqrt(sum);
  }

  /// Against the exact trace of the wavelet as it is given, or as it is filtered.
  [[nodiscard]] double error(const LowPass& filter, bool against_filtered) const {
    double difference = 0;
    double size = 0;
    for (const auto& [frequency, power] : wavelet_.spectrum()) {
      const double gain = filter.gain(frequency);
      const double wanted = against_filtered ? gain : 1;
      const double lag = gain > 0 ? std::min(phase_lag(frequency), std::numbers::pi / 2) : 0;
      difference += power * std::norm(std::polar(gain, lag) - wanted);
      size += power * wanted * wanted;
    }
    return size > 0 ? std::sqrt(difference / size) : 0;
  }

 private:
  /// In radians. Plain leapfrog adds an error of the other sign, which cancels only along an axis.
  [[nodiscard]] double phase_lag(double frequency) const {
    const double half_phase = std::numbers::pi * frequency * spacing_ / velocity_;  // k h / 2
    double slowing = 1 - numerical_wavenumber(coefficients_, half_phase) / half_phase;
    if (!corrected_) slowing = std::max(slowing, 1 - true_frequency(frequency, dt_) / frequency);
    return 2 * std::numbers::pi * frequency * seconds_ * slowing;
  }

  const Wavelet& wavelet_;
  std::vector<double> coefficients_;
  double velocity_;
  double spacing_;
  double dt_;
  bool corrected_;
  double highest_;  ///< Hz
  double seconds_ = 0;
};

/// A measured wavelet often has energy far above any grid's frequencies. It is filtered until what
/// is left travels accurately, unless that would take away the peak of its spectrum.
std::optional<LowPass> filter_for_broadband(const Wavelet& wavelet, const Propagation& way,
                                            double tolerance) {
  constexpr double broadband_share = 0.01;
  LowPass filter = way.widest_filter();
  if (!wavelet.sampling() || way.removed_by(filter) < broadband_share) return std::nullopt;
  for (; filter.pass > wavelet.peak_frequency();
       filter = {0.97 * filter.pass, 0.97 * filter.stop}) {
    if (way.error(filter, true) <= tolerance / 5) return filter;
  }
  return std::nullopt;
}

Accuracy estimate(const Config& config, const ModelBounds& bounds, const TimeAxis& time,
                  double longest_offset, double spacing) {
  Accuracy accuracy;
  for (const Wavelet& wavelet : config.wavelets) {
    const Propagation way(config, bounds, time, wavelet, longest_offset, spacing);
    const auto narrower = config.time.correction
                              ? filter_for_broadband(wavelet, way, config.accuracy.tolerance)
                              : std::nullopt;
    const LowPass filter = narrower.value_or(way.widest_filter());
    accuracy.wavelets.push_back({filter, way.removed_by(filter)});
    accuracy.phase_error = std::max(accuracy.phase_error, way.error(filter, narrower.has_value()));
    accuracy.distance = std::max(accuracy.distance, std::min(way.distance(), longest_offset));
  }
  return accuracy;
}

}  // namespace

Accuracy estimate_accuracy(const Config& config, const ModelBounds& bounds, const TimeAxis& time,
                           double longest_offset) {
  return estimate(config, bounds, time, longest_offset, std::ranges::max(config.grid.spacing));
}

void require_accuracy(const Config& config, const ModelBounds& bounds, const TimeAxis& time,
                      double longest_offset) {
  const double widest = std::ranges::max(config.grid.spacing);
  const Accuracy found = estimate(config, bounds, time, longest_offset, widest);
  if (found.phase_error <= config.accuracy.tolerance) return;

  // The step shrinks with the spacing.
  const auto error_when_scaled = [&](double scale) {
    TimeAxis finer = time;
    finer.dt *= scale;
    finer.steps = std::llround(static_cast<double>(time.steps) / scale);
    return estimate(config, bounds, finer, longest_offset, scale * widest).phase_error;
  };
  const double goal = std::min(advised_error, config.accuracy.tolerance);
  double scale = 1;
  while (scale > 1e-6 && error_when_scaled(scale) > goal) scale *= 0.97;
  throw config.accuracy.where.error(
      "the grid is too coarse for the wavelet: at {:g} m/s, the phase error at the longest offset, "
      "{:.4g} m, would be about {:.0f} %; use a spacing of at most {:g} m{}, which gives {:g} %, "
      "or a lower frequency. To accept more than {:g} %, raise accuracy.tolerance",
      config.accuracy.lowest_velocity.value_or(bounds.velocity.min), found.distance,
      100 * found.phase_error, round_down_digits(scale * widest, 2),
      config.time.correction ? "" : " and a step shorter in proportion", 100 * goal,
      100 * config.accuracy.tolerance);
}

}  // namespace ridgepoint::iwave

#include "miniapps/iwave_asg/setup/attenuation.hpp"

#include <cmath>
#include <complex>
#include <numbers>

#include "miniapps/iwave_asg/kernels/system/update.hpp"
#include "miniapps/iwave_asg/setup/least_squares.hpp"
#include "miniapps/iwave_asg/signal/time_dispersion.hpp"

namespace ridgepoint::iwave {
namespace {

using std::numbers::pi;

constexpr double tolerated_error = 0.015;
constexpr double widest_band = 1000;
constexpr int fitted_frequencies = 40;

/// The unrelaxed modulus is at most the true one at this multiple of the band's top. That
/// bounds the fastest wave, and so the time step, before the fit is made.
constexpr double headroom = 40;

struct Band {
  double lowest;
  double highest;
};

/// Waves that have come far have lost their high frequencies, so the band reaches further down.
Band band_of(const Config& config) {
  if (config.wavelets.empty()) return {config.model.q_frequency / 4, config.model.q_frequency * 4};
  Band band{INFINITY, 0};
  for (const Wavelet& wavelet : config.wavelets) {
    Spectrum spectrum = wavelet.spectrum(wavelet.end());
    band.highest = std::max({band.highest, band_edge(spectrum, 3e-2), wavelet.peak_frequency()});
    std::ranges::reverse(spectrum);
    band.lowest = std::min({band.lowest, band_edge(spectrum, 3e-3), wavelet.peak_frequency() / 2});
  }
  return band;
}

double exponent_of(double inverse_q) { return std::atan(inverse_q) / pi; }

/// The way in which M changes with the frequency. For a high Q it is log(i f / centre).
struct Shape {
  double exponent;
  double centre;

  std::complex<double> operator()(double frequency) const {
    const std::complex<double> logarithm(std::log(frequency / centre), pi / 2);
    return exponent < 1e-6 ? logarithm
                           : (std::exp(2 * exponent * logarithm) - 1.0) / (2 * exponent);
  }
};

struct Fit {
  std::vector<double> frequencies;  ///< Hz
  std::vector<double> weights;      ///< y_l, and then the value at infinite frequency
  double error = INFINITY;          ///< the largest
  double mean_square = INFINITY;
};

Fit fit_weights(const Shape& shape, const Band& band, std::vector<double> frequencies, double dt) {
  Fit fit{std::move(frequencies)};
  const auto count = static_cast<int>(fit.frequencies.size());
  std::vector<std::vector<double>> columns(count + 1);
  std::vector<double> wanted;
  for (int n = 0; n < fitted_frequencies; ++n) {
    const double f =
        band.lowest * std::pow(band.highest / band.lowest, n / (fitted_frequencies - 1.0));
    const double seen = f / std::sqrt(1 - std::pow(pi * f * dt, 2));
    const auto append = [&](std::vector<double>& column, std::complex<double> value) {
      value /= shape(f).imag();
      column.insert(column.end(), {value.real(), value.imag()});
    };
    for (int l = 0; l < count; ++l)
      append(columns[l], -1.0 / std::complex(1.0, seen / fit.frequencies[l]));
    append(columns[count], 1);
    append(wanted, shape(f));
  }
  fit.weights = least_squares(columns, wanted);
  for (int l = 0; l <= count; ++l) {
    for (std::size_t row = 0; row < wanted.size(); ++row)
      wanted[row] -= fit.weights[l] * columns[l][row];
  }
  // A negative weight would feed the waves.
  if (std::ranges::min(fit.weights) <= 0 ||
      fit.weights.back() > shape(headroom * band.highest).real())
    return fit;
  fit.mean_square =
      std::inner_product(wanted.begin(), wanted.end(), wanted.begin(), 0.0) / fitted_frequencies;
  fit.error = 0;
  for (std::size_t row = 0; row < wanted.size(); row += 2)
    fit.error = std::max(fit.error, std::hypot(wanted[row], wanted[row + 1]));
  return fit;
}

/// From even spacing in the logarithm, it moves one frequency at a time, in ever smaller steps.
Fit fit_mechanisms(const Shape& shape, const Band& band, int count, double dt) {
  std::vector<double> start(count);
  for (int l = 0; l < count; ++l)
    start[l] = band.lowest / 2 * std::pow(4 * band.highest / band.lowest, l / (count - 1.0));
  Fit best = fit_weights(shape, band, start, dt);
  // Each rate is tried higher and lower, in steps that shrink from 30 % to 1.5 %.
  for (int round = 0; round < 60; ++round) {
    const double step = 0.3 * std::pow(0.95, round);
    for (int trial = 0; trial < 2 * count; ++trial) {
      std::vector<double> frequencies = best.frequencies;
      frequencies[trial / 2] *= std::exp(trial % 2 == 0 ? step : -step);
      if (const Fit fit = fit_weights(shape, band, frequencies, dt);
          fit.mean_square < best.mean_square)
        best = fit;
    }
  }
  return best;
}

}  // namespace

LossyModulus Attenuation::modulus(double elastic, double inverse_q) const {
  const double exponent = exponent_of(inverse_q);
  const std::complex<double> at_centre = std::polar(
      elastic * std::pow(std::cos(pi * exponent / 2), 2) * std::pow(centre_ratio, 2 * exponent),
      pi * exponent);
  return {at_centre.real() + overshoot * at_centre.imag(), loss_factor * at_centre.imag()};
}

Attenuation fit_attenuation(const Config& config, double largest_inverse_q, double dt) {
  Band band = band_of(config);
  band.highest = std::min(band.highest, highest_corrected / dt);
  band.lowest = std::clamp(band.lowest, band.highest / widest_band, band.highest / 4);
  const Shape shape{exponent_of(largest_inverse_q), std::sqrt(band.lowest * band.highest)};
  Fit fit;
  for (int count = 2; count <= most_mechanisms && fit.error > tolerated_error; ++count)
    fit = fit_mechanisms(shape, band, count, dt);
  const std::complex<double> at_centre = shape(shape.centre);
  Attenuation attenuation{.lowest = band.lowest,
                          .highest = band.highest,
                          .error = fit.error,
                          .centre_ratio = shape.centre / config.model.q_frequency,
                          .overshoot = (fit.weights.back() - at_centre.real()) / at_centre.imag(),
                          .loss_factor = 1 / at_centre.imag()};
  for (std::size_t l = 0; l < fit.frequencies.size(); ++l) {
    const double half_step = pi * fit.frequencies[l] * dt;
    attenuation.mechanisms.push_back(
        {(1 - half_step) / (1 + half_step), fit.weights[l] * half_step / (1 + half_step)});
  }
  return attenuation;
}

StiffeningBound::StiffeningBound(const Config& config) {
  if (config.equation.lossy)
    log_ratio_ = std::log(headroom * band_of(config).highest / config.model.q_frequency);
}

double StiffeningBound::operator()(double inverse_q) const {
  return std::exp(2 * inverse_q / pi * std::max(log_ratio_, 0.0));
}

}  // namespace ridgepoint::iwave

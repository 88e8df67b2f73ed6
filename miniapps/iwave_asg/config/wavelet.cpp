#include "miniapps/iwave_asg/config/wavelet.hpp"

#include <algorithm>
#include <complex>

#include "common/base/box.hpp"
#include "common/base/ricker.hpp"
#include "miniapps/iwave_asg/config/sinc.hpp"

namespace ridgepoint::iwave {
namespace {

constexpr double band_edge = 0.03;
constexpr double frequency_step = 1.01;

/// The magnitude of the Fourier transform, at a frequency in cycles a sample.
double spectrum_at(const std::vector<double>& values, double frequency) {
  const std::complex<double> turn = std::polar(1.0, 2 * std::numbers::pi * frequency);
  std::complex<double> sum;
  for (const double value : values) sum = sum * turn + value;
  return std::abs(sum);
}

}  // namespace

Wavelet Wavelet::ricker(double frequency, double delay) {
  Wavelet wavelet;
  wavelet.shift_ = delay;
  wavelet.peak_frequency_ = frequency;
  wavelet.highest_frequency_ = 2.5 * frequency;
  return wavelet;
}

Wavelet Wavelet::sampled(std::vector<double> values, double interval, double start) {
  // From the Nyquist frequency down to one cycle in the whole record.
  std::vector<double> spectrum;
  const auto frequency = [&](Index n) { return 0.5 / std::pow(frequency_step, n); };
  for (Index n = 0; frequency(n) * static_cast<double>(values.size()) >= 1; ++n) {
    spectrum.push_back(spectrum_at(values, frequency(n)));
  }
  const auto peak = std::ranges::max_element(spectrum);
  const auto edge =
      std::find_if(spectrum.begin(), peak, [&](double size) { return size > band_edge * *peak; });

  Wavelet wavelet;
  wavelet.values_ = std::make_shared<const std::vector<double>>(std::move(values));
  wavelet.interval_ = interval;
  wavelet.shift_ = start;
  wavelet.peak_frequency_ = frequency(peak - spectrum.begin()) / interval;
  wavelet.highest_frequency_ = frequency(edge - spectrum.begin()) / interval;
  return wavelet;
}

double Wavelet::operator()(double time) const {
  if (!values_) return ridgepoint::ricker(peak_frequency_, time - shift_);
  const double at = (time - shift_) / interval_;
  const auto clamped = [&](double n) {
    return static_cast<Index>(std::clamp(n, 0.0, static_cast<double>(values_->size())));
  };
  double sum = 0;
  for (Index n = clamped(at - sinc_radius); n < clamped(at + sinc_radius + 1); ++n) {
    sum += (*values_)[n] * windowed_sinc(at - static_cast<double>(n));
  }
  return sum;
}

double Wavelet::peak_time() const {
  if (!values_) return shift_;
  const auto peak =
      std::ranges::max_element(*values_, {}, [](double value) { return std::abs(value); });
  return shift_ + static_cast<double>(peak - values_->begin()) * interval_;
}

bool Wavelet::starts_early() const {
  if (!values_) return shift_ * peak_frequency_ < 0.99;
  double lost = 0;
  double largest = 0;
  for (std::size_t n = 0; n < values_->size(); ++n) {
    largest = std::max(largest, std::abs((*values_)[n]));
    if (shift_ + static_cast<double>(n) * interval_ < 0) lost = largest;
  }
  return lost > 0.01 * largest;
}

}  // namespace ridgepoint::iwave

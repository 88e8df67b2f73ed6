// A source's volume injection rate as a function of time.
#pragma once

#include <memory>
#include <vector>

namespace ridgepoint::iwave {

/// Cheap to copy.
class Wavelet {
 public:
  /// Peaks at 1, at the time `delay`.
  static Wavelet ricker(double frequency, double delay);

  /// Zero before `start` and after the last value.
  static Wavelet sampled(std::vector<double> values, double interval, double start);

  [[nodiscard]] double operator()(double time) const;

  /// Hz, at the peak of the spectrum.
  [[nodiscard]] double peak_frequency() const { return peak_frequency_; }

  /// Hz, above which the spectrum stays under 3 % of its peak.
  [[nodiscard]] double highest_frequency() const { return highest_frequency_; }

  /// s, of the largest value.
  [[nodiscard]] double peak_time() const;

  /// Whether a part that matters lies before t = 0.
  [[nodiscard]] bool starts_early() const;

 private:
  std::shared_ptr<const std::vector<double>> values_;  ///< null for Ricker's
  double interval_ = 0;
  double shift_ = 0;  ///< s: the delay, or the start
  double peak_frequency_ = 0;
  double highest_frequency_ = 0;
};

}  // namespace ridgepoint::iwave

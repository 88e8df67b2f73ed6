// A source's volume injection rate as a function of time.
#pragma once

#include <cmath>
#include <numbers>

namespace ridgepoint::iwave {

struct Wavelet {
  double frequency = 0;  ///< Hz, at the peak of the spectrum
  double delay = 0;      ///< s

  /// Ricker's wavelet, which peaks at 1.
  [[nodiscard]] double operator()(double time) const {
    const double root = std::numbers::pi * frequency * (time - delay);
    return (1 - 2 * root * root) * std::exp(-root * root);
  }

  /// Where the spectrum has fallen to 3 % of its peak.
  [[nodiscard]] double highest_frequency() const { return 2.5 * frequency; }
};

}  // namespace ridgepoint::iwave

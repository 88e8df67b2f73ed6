#include "miniapps/iwave_asg/setup/coefficients.hpp"

#include <cmath>
#include <numbers>

namespace ridgepoint::iwave {

// The derivative of the polynomial through the 2R points, in Lagrange's form. With a_m = 2m - 1:
// c_m = (1 / a_m) prod_{n != m} a_n^2 / (a_n^2 - a_m^2).
std::vector<double> staggered_coefficients(int radius) {
  std::vector<double> coefficients;
  for (int m = 1; m < 2 * radius; m += 2) {
    double c = 1.0 / m;
    for (int n = 1; n < 2 * radius; n += 2) {
      if (n != m) c *= static_cast<double>(n * n) / (n * n - m * m);
    }
    coefficients.push_back(c);
  }
  return coefficients;
}

double coefficient_sum(int radius) {
  double sum = 0;
  for (const double c : staggered_coefficients(radius)) sum += std::abs(c);
  return sum;
}

double points_per_wavelength_needed(int radius, double error) {
  const auto speed_ratio = [c = staggered_coefficients(radius)](double points) {
    const double half_phase = std::numbers::pi / points;  // k h / 2
    double sum = 0;
    for (std::size_t m = 0; m < c.size(); ++m) {
      sum += c[m] * std::sin(static_cast<double>(2 * m + 1) * half_phase);
    }
    return sum / half_phase;
  };
  int tenths = 20;
  while (1 - speed_ratio(tenths / 10.0) > error) ++tenths;
  return tenths / 10.0;
}

}  // namespace ridgepoint::iwave

#include "miniapps/iwave_asg/setup/coefficients.hpp"

#include <cmath>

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

double numerical_wavenumber(std::span<const double> coefficients, double half_phase) {
  double sum = 0;
  for (std::size_t m = 0; m < coefficients.size(); ++m)
    sum += coefficients[m] * std::sin(static_cast<double>(2 * m + 1) * half_phase);
  return sum;
}

}  // namespace ridgepoint::iwave

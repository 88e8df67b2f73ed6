// The staggered first derivative of order 2R:  h f'(0) = sum_m c_m (f((m - 1/2) h) - f(-(m - 1/2)
// h)).
#pragma once

#include <span>
#include <vector>

namespace ridgepoint::iwave {

/// c_1 to c_R. Their signs alternate.
std::vector<double> staggered_coefficients(int radius);

/// The sum of their magnitudes, which sets the stability limit.
double coefficient_sum(int radius);

/// What the derivative takes k h / 2 to be, for a wave exp(i k x) with this true `half_phase`.
double numerical_wavenumber(std::span<const double> coefficients, double half_phase);

}  // namespace ridgepoint::iwave

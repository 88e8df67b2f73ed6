// The staggered first derivative of order 2R:  h f'(0) = sum_m c_m (f((m - 1/2) h) - f(-(m - 1/2)
// h)).
#pragma once

#include <vector>

namespace ridgepoint::iwave {

/// c_1 to c_R. Their signs alternate.
std::vector<double> staggered_coefficients(int radius);

/// The sum of their magnitudes, which sets the stability limit.
double coefficient_sum(int radius);

/// How many points a wavelength needs for its phase velocity to be right within `error`.
double points_per_wavelength_needed(int radius, double error);

}  // namespace ridgepoint::iwave

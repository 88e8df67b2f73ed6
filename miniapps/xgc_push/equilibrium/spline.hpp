// Cubic splines on even grids, as one polynomial for each interval.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "common/parallel/device.hpp"

namespace ridgepoint::xgc {

/// The coefficients of 1, t, t^2 and t^3, where t goes from 0 to 1 across the interval.
using Cubic = std::array<double, 4>;

/// Through four values or more. The ends are not-a-knot, so any cubic is reproduced.
std::vector<Cubic> spline(std::span<const double> values);

/// The coefficient of x^i y^j is at 4 j + i. It fills two of a CPU's cache lines. On a GPU it is
/// padded, or the threads of a warp would all read the same bank of the cache, one after the other.
struct alignas(is_gpu_build ? 16 : 64) Bicubic {
  std::array<double, is_gpu_build ? 18 : 16> coefficients;
};

/// Values and cells lie row by row.
std::vector<Bicubic> bicubic_spline(std::span<const double> values, int values_in_a_row);

}  // namespace ridgepoint::xgc

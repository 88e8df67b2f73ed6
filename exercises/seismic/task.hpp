// The two half steps of the acoustic wave equation at order 10: what your file has to define.
#pragma once

#include <array>

#include "common/base/box.hpp"

namespace ridgepoint::exercise {

inline constexpr int radius = 5;

/// Point (i, j, k) of every array is item i + j * row + k * plane. Each has `radius` more points
/// on all sides, which are to be read and never written. Point 0 of a row starts a cache line.
struct Wave {
  float* pressure;
  std::array<float*, 3> velocity;  ///< component a lies half a spacing further along axis a
  const float* bulk_modulus;
  const float* buoyancy;
  Index row;
  Index plane;

  std::array<float, radius> weights;    ///< of the differences over 1, 3, 5, 7 and 9 spacings
  std::array<float, 3> velocity_scale;  ///< for each axis: it holds -dt / spacing
  std::array<float, 3> pressure_scale;
};

// Each updates the points of `box`, and no others. Other threads may be in here too, with other
// boxes of the same arrays.
void update_velocity(const Wave& wave, const Box& box);
void update_pressure(const Wave& wave, const Box& box);

/// If your file defines this as true, the arrays are in the device's memory. Each function is then
/// called on one thread with the whole box, and has to launch Kokkos kernels and wait for them.
[[gnu::weak]] extern const bool runs_on_device;

}  // namespace ridgepoint::exercise

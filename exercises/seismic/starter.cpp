#include "exercises/seismic/task.hpp"

namespace ridgepoint::exercise {
namespace {

/// The derivative midway between f[0] and f[stride], up to a constant factor.
float difference(const Wave& wave, const float* f, Index stride) {
  float sum = 0;
  for (int m = 0; m < radius; ++m) sum += wave.weights[m] * (f[(m + 1) * stride] - f[-m * stride]);
  return sum;
}

}  // namespace

void update_velocity(const Wave& wave, const Box& box) {
  const Index3 strides{1, wave.row, wave.plane};
  for (Index k = box.lo[2]; k < box.hi[2]; ++k) {
    for (Index j = box.lo[1]; j < box.hi[1]; ++j) {
      for (Index i = box.lo[0]; i < box.hi[0]; ++i) {
        const Index n = i + j * wave.row + k * wave.plane;
        for (int axis = 0; axis < 3; ++axis) {
          const float buoyancy = wave.buoyancy[n] + wave.buoyancy[n + strides[axis]];
          wave.velocity[axis][n] += buoyancy * wave.velocity_scale[axis] *
                                    difference(wave, wave.pressure + n, strides[axis]);
        }
      }
    }
  }
}

void update_pressure(const Wave& wave, const Box& box) {
  const Index3 strides{1, wave.row, wave.plane};
  for (Index k = box.lo[2]; k < box.hi[2]; ++k) {
    for (Index j = box.lo[1]; j < box.hi[1]; ++j) {
      for (Index i = box.lo[0]; i < box.hi[0]; ++i) {
        const Index n = i + j * wave.row + k * wave.plane;
        for (int axis = 0; axis < 3; ++axis) {
          const float* const behind = wave.velocity[axis] + n - strides[axis];
          wave.pressure[n] += wave.bulk_modulus[n] * wave.pressure_scale[axis] *
                              difference(wave, behind, strides[axis]);
        }
      }
    }
  }
}

}  // namespace ridgepoint::exercise

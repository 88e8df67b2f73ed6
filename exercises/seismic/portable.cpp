#include "common/parallel/loops.hpp"
#include "exercises/seismic/task.hpp"

namespace ridgepoint::exercise {
namespace {

/// The derivative midway between f[0] and f[stride], up to a constant factor.
KOKKOS_INLINE_FUNCTION float difference(const Wave& wave, const float* f, Index stride) {
  float sum = 0;
  for (int m = 0; m < radius; ++m) sum += wave.weights[m] * (f[(m + 1) * stride] - f[-m * stride]);
  return sum;
}

/// A thread takes a whole row, so the threads of a warp load from addresses that lie far apart.
template <class Update>
void for_each_row(const Wave& wave, const Box& box, const Update& update) {
  parallel_range(
      "rows", box.extent(1) * box.extent(2), KOKKOS_LAMBDA(Index row) {
        const Index3 strides{1, wave.row, wave.plane};
        const Index start = (box.lo[1] + row % box.extent(1)) * wave.row +
                            (box.lo[2] + row / box.extent(1)) * wave.plane;
        for (Index n = start + box.lo[0]; n < start + box.hi[0]; ++n) {
          for (int axis = 0; axis < 3; ++axis) update(n, axis, strides[axis]);
        }
      });
}

}  // namespace

const bool runs_on_device = true;

void update_velocity(const Wave& wave, const Box& box) {
  for_each_row(
      wave, box, KOKKOS_LAMBDA(Index n, int axis, Index stride) {
        const float buoyancy = wave.buoyancy[n] + wave.buoyancy[n + stride];
        wave.velocity[axis][n] +=
            buoyancy * wave.velocity_scale[axis] * difference(wave, wave.pressure + n, stride);
      });
}

void update_pressure(const Wave& wave, const Box& box) {
  for_each_row(
      wave, box, KOKKOS_LAMBDA(Index n, int axis, Index stride) {
        wave.pressure[n] += wave.bulk_modulus[n] * wave.pressure_scale[axis] *
                            difference(wave, wave.velocity[axis] + n - stride, stride);
      });
}

}  // namespace ridgepoint::exercise

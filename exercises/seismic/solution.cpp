// SIMD along x removes the scalar loads and arithmetic. Strips in y keep the ten planes of the z
// stencil in L2. Two planes at once share nine of those ten, and a prefetch starts the next row's
// streams in time.
#include <algorithm>

#include "common/simd/pack.hpp"
#include "exercises/seismic/task.hpp"

namespace ridgepoint::exercise {
namespace {

using Pack = simd::Pack<float>;
using Single = simd::Pack<float, 1>;

/// The layer condition: about 22 planes x 16 rows x 1 KiB.
constexpr Index strip = 16;

/// The derivatives at `count` points that follow each other along the stride.
template <class V, int count>
RIDGEPOINT_INLINE std::array<V, count> differences(const Wave& wave, const float* f, Index stride) {
  std::array<V, 2 * radius + count - 1> values;
#pragma GCC unroll 16
  for (int m = 0; m < 2 * radius + count - 1; ++m)
    values[m] = V::load(f + (m + 1 - radius) * stride);
  std::array<V, count> sums;
#pragma GCC unroll 4
  for (int n = 0; n < count; ++n) {
    const V* const ahead = &values[n + radius];
    sums[n] = V(wave.weights[0]) * (ahead[0] - ahead[-1]);
#pragma GCC unroll 4
    for (int m = 1; m < radius; ++m)
      sums[n] = mul_add(V(wave.weights[m]), ahead[m] - ahead[-1 - m], sums[n]);
  }
  return sums;
}

struct Velocity {
  template <class V, int planes>
  RIDGEPOINT_INLINE static void update(const Wave& wave, Index n) {
    const auto along_z = differences<V, planes>(wave, wave.pressure + n, wave.plane);
#pragma GCC unroll 4
    for (int k = 0; k < planes; ++k, n += wave.plane) {
      const V buoyancy = V::load(wave.buoyancy + n);
      const auto add = [&](int axis, Index stride, V difference) RIDGEPOINT_INLINE_LAMBDA {
        float* const v = wave.velocity[axis] + n;
        const V sum = buoyancy + V::load(wave.buoyancy + n + stride);
        mul_add(sum * V(wave.velocity_scale[axis]), difference, V::load(v)).store(v);
        simd::prefetch(v + wave.row);
      };
      add(0, 1, differences<V, 1>(wave, wave.pressure + n, 1)[0]);
      add(1, wave.row, differences<V, 1>(wave, wave.pressure + n, wave.row)[0]);
      add(2, wave.plane, along_z[k]);
      simd::prefetch(wave.pressure + n + radius * wave.plane + wave.row);
      simd::prefetch(wave.buoyancy + n + wave.plane + wave.row);
    }
  }
};

struct Pressure {
  template <class V, int planes>
  RIDGEPOINT_INLINE static void update(const Wave& wave, Index n) {
    const auto [vx, vy, vz] = wave.velocity;
    const auto along_z = differences<V, planes>(wave, vz + n - wave.plane, wave.plane);
#pragma GCC unroll 4
    for (int k = 0; k < planes; ++k, n += wave.plane) {
      const V along_x = differences<V, 1>(wave, vx + n - 1, 1)[0];
      const V along_y = differences<V, 1>(wave, vy + n - wave.row, wave.row)[0];
      V sum = V(wave.pressure_scale[2]) * along_z[k];
      sum = mul_add(V(wave.pressure_scale[1]), along_y, sum);
      sum = mul_add(V(wave.pressure_scale[0]), along_x, sum);
      float* const p = wave.pressure + n;
      mul_add(V::load(wave.bulk_modulus + n), sum, V::load(p)).store(p);
      simd::prefetch(p + wave.row);
      simd::prefetch(wave.bulk_modulus + n + wave.row);
      simd::prefetch(vx + n + wave.row);
      simd::prefetch(vy + n + radius * wave.row);
      simd::prefetch(vz + n + (radius - 1) * wave.plane + wave.row);
    }
  }
};

/// The wave is a copy, or for all that the compiler knows each store could change its weights.
template <class Half, int planes>
void update_rows(const Wave wave, const Box& rows) {
  for (Index j = rows.lo[1]; j < rows.hi[1]; ++j) {
    const Index start = j * wave.row + rows.lo[2] * wave.plane;
    const Index end = start + rows.hi[0];
    Index n = start + rows.lo[0];
    for (; n + Pack::lanes <= end; n += Pack::lanes) Half::template update<Pack, planes>(wave, n);
    for (; n < end; ++n) Half::template update<Single, planes>(wave, n);
  }
}

template <class Half>
void in_strips(const Wave& wave, const Box& box) {
  for (Index j = box.lo[1]; j < box.hi[1]; j += strip) {
    const Box rows = box.clipped(1, j, j + strip);
    Index k = box.lo[2];
    for (; k + 2 <= box.hi[2]; k += 2) update_rows<Half, 2>(wave, rows.with(2, k, k + 2));
    if (k < box.hi[2]) update_rows<Half, 1>(wave, rows.with(2, k, k + 1));
  }
}

}  // namespace

void update_velocity(const Wave& wave, const Box& box) { in_strips<Velocity>(wave, box); }
void update_pressure(const Wave& wave, const Box& box) { in_strips<Pressure>(wave, box); }

}  // namespace ridgepoint::exercise

// The flops and bytes of a sweep. Flops are those of physics.hpp. Bytes are compulsory traffic:
// each array that the sweep uses is read once, and written once if it changes. Halos, and what a
// cache fails to keep, are not counted.
#pragma once

#include "common/instrument/region.hpp"
#include "miniapps/iwave_asg/kernels/layer_slots.hpp"
#include "miniapps/iwave_asg/kernels/sweep.hpp"

namespace ridgepoint::iwave {

/// For one point outside the layers.
constexpr int flops_per_point(Half half, int radius) {
  return 3 * (3 * radius - 2 + (half == Half::velocity ? 4 : 3));
}

/// For each layer that a point lies in.
inline constexpr int flops_per_layer_point = 4;

/// Alone, velocity reads p, b and v and writes v; pressure reads v, K and p and writes p. Stages
/// that are fused read six arrays and write four, however many they are.
constexpr int values_per_point(Half first, Index stages) {
  if (stages > 1) return 10;
  return first == Half::velocity ? 8 : 6;
}

inline Work work_of(const Sweep& sweep, int radius, const std::array<LayerSlots, 3>& layers,
                    int value_bytes) {
  Index flops = 0;
  Index values = values_per_point(sweep.first, sweep.stages()) * sweep.boxes[0].size();
  for (Index stage = 0; stage < sweep.stages(); ++stage) {
    const Box& box = sweep.boxes[stage];
    Index in_layers = 0;
    for (int axis = 0; axis < 3; ++axis) {
      in_layers +=
          box.size() - box.clipped(axis, layers[axis].low_end, layers[axis].high_begin).size();
    }
    flops +=
        flops_per_point(sweep.half(stage), radius) * box.size() + flops_per_layer_point * in_layers;
    if (stage < 2) values += 2 * in_layers;
  }
  return {static_cast<double>(flops), static_cast<double>(values * value_bytes)};
}

}  // namespace ridgepoint::iwave

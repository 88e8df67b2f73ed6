// Hanging 2:1 faces, for every variant.
#pragma once

#include "miniapps/dg_octree/kernels/operator.hpp"

namespace ridgepoint::dg {

/// From the coarse faces' states and the small faces' outgoing waves in `traces`, to the coarse
/// faces' rates and the small faces' incoming waves there.
void run_mortars(const Operator& op, std::span<const Index> mortar_batches, double* traces,
                 double* scratch);

/// The same with a kernel on the device, for one lane.
void launch_mortars(const Operator& op, std::span<const Index> mortar_batches, double* traces);

/// In doubles, for each thread.
constexpr Index mortar_scratch(const Operator& op) {
  return round_up(4 * op.face_size() * sizes_of(op.equation).unknowns * op.lanes, 8);
}

}  // namespace ridgepoint::dg

// The sweeps as loops over a grid, for the performance models. They describe the points outside the
// absorbing layers.
#pragma once

#include "common/model/kernel.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"

namespace ridgepoint::iwave {

/// The regions velocity, pressure and fused, on a rank with so many points.
std::vector<model::Kernel> kernel_models(const Variant& variant, const Tiles& tiles, int radius,
                                         int value_bytes, const Index3& points);

}  // namespace ridgepoint::iwave

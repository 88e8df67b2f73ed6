// The tuned visit, for variants that bring a derivative of their own.
#pragma once

#include "miniapps/dg_octree/kernels/derivative.hpp"

namespace ridgepoint::dg {

/// For batches of native packs, with the scratch memory of the variant `tuned`.
void visit_batches(const Stage& stage, const Derivative& derivative);

}  // namespace ridgepoint::dg

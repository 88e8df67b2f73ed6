// The small problem on which every run tries its variant.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/pvfmm_vlist/solver/fmm.hpp"

namespace ridgepoint::fmm {

/// Evaluates a small cloud with the variant and with `reference`. The direct sums would miss a
/// fault that is smaller than the method's own error.
Check check_sample(const Comm& comm, Method method, const Variant& variant);

}  // namespace ridgepoint::fmm

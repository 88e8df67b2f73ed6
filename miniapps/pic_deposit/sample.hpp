// The check that every run makes of its kernels.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/pic_deposit/setup/problem.hpp"

namespace ridgepoint::pic {

/// Takes a step with the problem's variant and with `reference`, in two small boxes with strong
/// fields: one with few particles in a cell, and one with many. Both have the problem's shape,
/// deposit and precision. Collective. Defined for float and double.
template <class T>
Check check_sample(const Problem& problem);

}  // namespace ridgepoint::pic

// The check that every run makes of its kernels. Most of a shot's grid is zero for most of the run,
// so its results alone say little about them.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/iwave_asg/kernels/variant.hpp"
#include "miniapps/iwave_asg/setup/problem.hpp"

namespace ridgepoint::iwave {

/// Takes a few steps with the variant and with `reference`, on a small grid of awkward size that is
/// full of noise. It has the problem's order, precision, kinds of boundary and decomposition.
/// Collective. Defined for float and double.
template <class Real>
Check check_sample(const Problem& problem, const Variant& variant, const Tiles& tiles);

}  // namespace ridgepoint::iwave

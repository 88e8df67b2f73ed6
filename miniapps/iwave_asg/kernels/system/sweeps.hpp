// The three variants of a System's kernels. Each is defined for float and double.
#pragma once

#include "miniapps/iwave_asg/kernels/sweep.hpp"

namespace ridgepoint::iwave {

template <class Real>
struct System;

/// For `reference`: one plain loop for each update.
template <class Real>
void sweep_by_points(const System<Real>& system, const Sweep& sweep);

/// For `portable`.
template <class Real>
void sweep_by_marches(const System<Real>& system, const Sweep& sweep);

/// For `fused` and `wavefront`.
template <class Real>
void sweep_by_packs(const System<Real>& system, const Sweep& sweep);

}  // namespace ridgepoint::iwave

// A short search for the fastest tiles. It times real sweeps, halos included, on a wavefield of
// its own, and tiles change no result.
#pragma once

#include "miniapps/iwave_asg/kernels/variant.hpp"
#include "miniapps/iwave_asg/setup/material.hpp"

namespace ridgepoint::iwave {

/// Whether so many steps will repay the search.
bool worth_tuning(const Problem& problem, Index steps);

/// Varies the sizes that the deck leaves open. Collective. Defined for float and double.
template <class Real>
Tiles tune_tiles(const Problem& problem, const Material<Real>& material, const Variant& variant,
                 Tiles start);

}  // namespace ridgepoint::iwave

// The checks. Every variant has to give the bits of `reference`. All calls are collective, and
// defined for float and double.
#pragma once

#include "common/app/app.hpp"
#include "miniapps/stencil_idioms/solver/solver.hpp"

namespace ridgepoint::idioms {

/// Of the arrays that evolve.
template <class Real>
std::uint64_t checksum(const Comm& comm, const Solver<Real>& solver);

template <class Real>
double count_not_finite(const Solver<Real>& solver);

/// How many values differ from those that `reference` reaches after as many steps.
template <class Real>
double differences(const Comm& comm, const Config& config, const Solver<Real>& solver);

/// The same for a few steps on a small grid of awkward size, which every run can afford.
template <class Real>
double differences_on_a_small_grid(Config config, const Idiom& idiom, const Variant& variant);

}  // namespace ridgepoint::idioms

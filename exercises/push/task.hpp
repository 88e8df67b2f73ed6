// The push of guiding centres in a tokamak: what your file has to define.
//
// The physics is in the three headers below, as templates that take numbers or packs of them.
// `Fields` has the tables, and its `search` finds triangles (miniapps/xgc_push/mesh/search.hpp).
#pragma once

#include <span>

#include "miniapps/xgc_push/kernels/electric.hpp"
#include "miniapps/xgc_push/kernels/fields.hpp"
#include "miniapps/xgc_push/kernels/motion.hpp"

namespace ridgepoint::xgc {

/// Whether the solver is to sort the particles by triangle before each push. That is timed too.
extern const bool wants_sorted_particles;

/// Takes `subcycles` Runge-Kutta steps of each particle. One that a step takes out of the mesh
/// keeps that state, is marked with lose(), and moves no further. Other threads may be in here
/// too, with other particles.
void push_particles(const Fields& fields, std::span<Particle> particles, double dt,
                    Index subcycles);

}  // namespace ridgepoint::xgc

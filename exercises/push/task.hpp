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
[[gnu::weak]] void push_particles(const Fields& fields, std::span<Particle> particles, double dt,
                                  Index subcycles);

/// For a GPU, define this in its place. It gets all the rank's particles in the device's memory,
/// and has to launch Kokkos kernels and wait for them.
[[gnu::weak]] void launch_push(const DeviceFields& fields, const DeviceView<Particle>& particles,
                               double dt, Index subcycles);

}  // namespace ridgepoint::xgc

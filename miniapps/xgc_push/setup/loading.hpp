// Where particles start. That depends on their number alone, so any rank can make any of them.
#pragma once

#include "miniapps/xgc_push/kernels/fields.hpp"
#include "miniapps/xgc_push/kernels/particle.hpp"
#include "miniapps/xgc_push/setup/tokamak.hpp"

namespace ridgepoint::xgc {

/// Refuses a listed particle outside the mesh, and a mesh that all but misses the plasma.
void check_loading(const Tokamak& tokamak, const ParticlesConfig& config);

/// phi rises with `id`, so that a rank can make the particles of its own domain.
Particle make_particle(const Tokamak& tokamak, const Fields& fields, const ParticlesConfig& config,
                       Index id);

}  // namespace ridgepoint::xgc

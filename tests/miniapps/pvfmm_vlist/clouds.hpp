// Particles for the unit tests.
#pragma once

#include "miniapps/pvfmm_vlist/particles/particles.hpp"

namespace ridgepoint::fmm {

inline ParticleSet cloud(const Comm& comm, Distribution distribution, Index count,
                         int components = 1, std::uint64_t seed = 1) {
  return load_particles(comm, {Generator{distribution, count, seed}, components});
}

}  // namespace ridgepoint::fmm

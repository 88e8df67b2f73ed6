// A run's input, read and checked.
#pragma once

#include "miniapps/pvfmm_vlist/config/config.hpp"
#include "miniapps/pvfmm_vlist/exchange/domain.hpp"
#include "miniapps/pvfmm_vlist/particles/particles.hpp"

namespace ridgepoint::fmm {

struct Problem {
  Comm comm;
  Config config;
  ParticleSet sources;
  std::optional<ParticleSet> other_targets;

  [[nodiscard]] const ParticleSet& targets() const {
    return other_targets ? *other_targets : sources;
  }

  [[nodiscard]] Points points() const {
    if (other_targets) return {sources.positions, other_targets->positions};
    return {sources.positions, std::nullopt};
  }
};

}  // namespace ridgepoint::fmm

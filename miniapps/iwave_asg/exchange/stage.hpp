// One half step of one rank, for a variant that fills the halos itself.
#pragma once

#include <functional>

#include "common/parallel/halo_exchange.hpp"
#include "miniapps/iwave_asg/kernels/wavefield.hpp"
#include "miniapps/iwave_asg/setup/problem.hpp"

namespace ridgepoint::iwave {

template <class Real>
struct Stage {
  Half half;
  const Problem& problem;
  const Wavefield<Real>& wavefield;
  HaloExchange<Real>& halos;               ///< the solver's own, not yet started
  std::function<void(const Box&)> update;  ///< the variant's sweep, on a box as in sweep.hpp
};

}  // namespace ridgepoint::iwave

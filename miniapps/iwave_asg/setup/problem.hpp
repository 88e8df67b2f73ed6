// Everything that is settled before the first step, and that every solver of the problem shares.
#pragma once

#include "common/parallel/comm.hpp"
#include "common/parallel/decomposition.hpp"
#include "miniapps/iwave_asg/config/config.hpp"
#include "miniapps/iwave_asg/setup/time_axis.hpp"

namespace ridgepoint::iwave {

struct Problem {
  Comm comm;
  Config config;
  Decomposition decomposition;
  ModelBounds bounds;
  TimeAxis time;

  /// This rank's part of the padded grid.
  [[nodiscard]] Box subdomain() const { return decomposition.box(comm.rank()); }
};

}  // namespace ridgepoint::iwave

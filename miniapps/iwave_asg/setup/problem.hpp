// Everything that is settled before the first step, and that every solver of the problem shares.
#pragma once

#include "common/io/field_io.hpp"
#include "common/parallel/comm.hpp"
#include "common/parallel/decomposition.hpp"
#include "miniapps/iwave_asg/config/config.hpp"
#include "miniapps/iwave_asg/setup/time_axis.hpp"

namespace ridgepoint::iwave {

struct Problem {
  Comm comm = Comm::self();
  Config config;
  Decomposition decomposition;
  ModelBounds bounds;
  TimeAxis time;

  /// This rank's part of the padded grid.
  [[nodiscard]] Box subdomain() const { return decomposition.box(comm.rank()); }

  /// One of the rank's arrays, as its part of an array over the padded grid.
  template <class Real>
  [[nodiscard]] FieldPart<Real> part(const GridSpan<Real>& array) const {
    return {decomposition.points, subdomain(), array, subdomain().lo};
  }
};

}  // namespace ridgepoint::iwave

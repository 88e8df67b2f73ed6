// The exchange of faces between ranks.
#pragma once

#include "common/parallel/route.hpp"
#include "miniapps/dg_octree/exchange/lane.hpp"
#include "miniapps/dg_octree/setup/trace_layout.hpp"

namespace ridgepoint::dg {

/// One stage's exchange, which starts at once. Collective.
class GhostExchange {
 public:
  GhostExchange(Route& route, const TraceLayout& layout, Index lanes, double* traces)
      : route_(route), values_{layout, lanes, traces} {
    const Region region("ghosts");
    route_.start(values_, values_);
  }

  /// Lets MPI move the messages along.
  void progress() { route_.progress(); }

  void finish() {
    const Region region("ghosts");
    route_.finish(values_);
  }

 private:
  struct ValuesOfFace {
    const TraceLayout& layout;
    Index lanes;
    double* traces;

    auto operator()(Index face) const {
      const Place& place = layout.of_face(face);
      return Lane{traces + place.offset, lanes, place.count};
    }
  };

  Route& route_;
  ValuesOfFace values_;
};

}  // namespace ridgepoint::dg

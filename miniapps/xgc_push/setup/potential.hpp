// The static potential: a sum of modes, in an envelope that vanishes on the axis and at the edge.
#pragma once

#include <span>

#include "miniapps/xgc_push/kernels/fields.hpp"
#include "miniapps/xgc_push/setup/tokamak.hpp"

namespace ridgepoint::xgc {

class Potential {
 public:
  Potential(const Tokamak& tokamak, const PotentialConfig& config, int planes);

  void fill(Index plane, std::span<NodeValue> values) const;

  /// The share of the amplitude that the envelope reaches at a node.
  [[nodiscard]] double peak() const { return peak_; }
  /// The share of the plasma's flux that it spans.
  [[nodiscard]] double span() const { return span_; }

 private:
  struct Node {
    double envelope = 0;  ///< V for a mode of weight 1
    double theta = 0;     ///< the angle about the axis
    double winding = 0;   ///< d theta / d phi along the field line
  };

  std::vector<Mode> modes_;
  double spacing_;
  double peak_ = 0;
  double span_ = 0;
  std::vector<Node> nodes_;
};

}  // namespace ridgepoint::xgc

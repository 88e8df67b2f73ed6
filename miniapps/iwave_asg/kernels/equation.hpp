// What a schedule needs to know of an equation on the staggered grid.
#pragma once

#include <vector>

#include "miniapps/iwave_asg/kernels/sweep.hpp"

namespace ridgepoint::iwave {

struct StaggeredField {
  Half half;           ///< that updates it
  Index3 staggered;    ///< 1 along each axis on which it lies half a spacing past the nodes
  Index3 differenced;  ///< 1 along each axis on which the other half step takes its differences
};

struct Equation {
  std::array<const char*, 2> halves;  ///< the names of their regions
  std::vector<StaggeredField> fields;

  /// The fields that a half step reads across the faces of a subdomain.
  [[nodiscard]] std::vector<std::size_t> read_by(Half half) const {
    std::vector<std::size_t> numbers;
    for (std::size_t n = 0; n < fields.size(); ++n) {
      if (fields[n].half != half) numbers.push_back(n);
    }
    return numbers;
  }

  /// How deep it reads each of those, with a stencil of this radius.
  [[nodiscard]] std::vector<Index3> halo_depths(Half half, Index radius) const {
    std::vector<Index3> depths;
    for (const std::size_t n : read_by(half)) {
      const Index3& along = fields[n].differenced;
      depths.push_back({radius * along[0], radius * along[1], radius * along[2]});
    }
    return depths;
  }
};

/// Its fields are in the order of Component. Each velocity is differenced along its own axis only.
inline Equation acoustics() {
  return {{"velocity", "pressure"},
          {{Half::velocity, {1, 0, 0}, {1, 0, 0}},
           {Half::velocity, {0, 1, 0}, {0, 1, 0}},
           {Half::velocity, {0, 0, 1}, {0, 0, 1}},
           {Half::pressure, {0, 0, 0}, {1, 1, 1}}}};
}

}  // namespace ridgepoint::iwave

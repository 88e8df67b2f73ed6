// All that follows from one element's geometry and material.
#pragma once

#include "miniapps/dg_octree/setup/medium.hpp"

namespace ridgepoint::dg {

struct Element {
  enum Kind { cartesian, affine, curved };

  Element() = default;
  Element(const Problem& problem, const Medium& medium, const Octant& octant);

  Kind kind = curved;
  std::vector<Material> materials;
  std::array<Nodal, 3> normals;
  Nodal inverse_masses;
  double volume = 0;
  double stable_dt = 0;  ///< with adaptation, of its finest descendants
};

}  // namespace ridgepoint::dg

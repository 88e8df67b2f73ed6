// All that follows from one element's geometry and material.
#pragma once

#include "miniapps/dg_octree/setup/medium.hpp"

namespace ridgepoint::dg {

struct Element {
  enum Kind { cartesian, affine, curved };

  Element() = default;
  Element(const Problem& problem, const Medium& medium, const Octant& octant,
          bool has_mortar = false);

  Kind kind = curved;
  std::vector<Material> materials;
  std::array<Nodal, 3> normals;
  Nodal inverse_masses;
  double volume = 0;
  // In s. With adaptation, those of its finest descendants.
  double stable_dt = 0;
  double node_transit = 0;  ///< of the slowest wave, from one node to the next
};

}  // namespace ridgepoint::dg

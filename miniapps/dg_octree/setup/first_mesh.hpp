// The forest that the deck asks for, and what it will take.
#pragma once

#include "miniapps/dg_octree/forest/forest.hpp"
#include "miniapps/dg_octree/kernels/variant.hpp"
#include "miniapps/dg_octree/setup/problem.hpp"

namespace ridgepoint::dg {

/// From uniform refinement to `level`. One that outgrows the memory is refused. Collective.
Forest first_forest(const Problem& problem, int level, double bytes_per_element);

/// Collective.
void require_room_for_elements(const Problem& problem, double elements, double bytes_per_element);

struct PlannedMesh {
  double elements;
  double stable_dt;
  std::string method;  ///< a clause on how they were estimated; empty if the mesh was built
  int clusters = 1;    ///< known only if it was
};

/// For a dry run. A large mesh is scaled up from a coarser one with the same pattern, or from a
/// sample. Collective.
PlannedMesh plan_mesh(const Problem& problem, int ranks);

/// A model of the memory, for a mesh with few hanging faces.
double bytes_per_element(const Problem& problem, const Variant& variant);

}  // namespace ridgepoint::dg

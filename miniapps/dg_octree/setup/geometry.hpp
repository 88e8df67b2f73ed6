// One element's place and metrics.
#pragma once

#include <vector>

#include "miniapps/dg_octree/forest/octant.hpp"
#include "miniapps/dg_octree/setup/problem.hpp"

namespace ridgepoint::dg {

/// `width` numbers for each node, or one node's that serve for all.
struct Nodal {
  Index width = 1;
  std::vector<double> values;

  [[nodiscard]] bool is_uniform() const { return std::ssize(values) == width; }
  [[nodiscard]] const double* at(Index node) const {
    return &values[is_uniform() ? 0 : node * width];
  }

  /// Keeps one node's if all are the same.
  void shrink();
};

/// Each is pulled towards the centre by the fraction `inside`.
std::vector<Point> node_positions(const Problem& problem, const Octant& element, double inside = 0);

/// m: the longest of the distances between the centres of opposite faces.
double longest_edge(const Trees& trees, const Octant& box);

/// The volume for each unit of the reference cube's. An element that is inside out is bad input.
Nodal jacobians(const Problem& problem, const Octant& element);

/// An element's metric terms, at its nodes.
struct Metrics {
  Nodal jacobians;
  /// For each axis, J grad xi; or for advection, the flow along that.
  std::array<Nodal, 3> normals;
};

Metrics metrics(const Problem& problem, const Octant& element);

}  // namespace ridgepoint::dg

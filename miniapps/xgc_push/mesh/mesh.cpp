#include "miniapps/xgc_push/mesh/mesh.hpp"

#include <algorithm>
#include <cmath>

#include "common/base/error.hpp"

namespace ridgepoint::xgc {
namespace {

/// Of a triangle's height to its longest side. Below it, weights would be mostly round-off.
constexpr double thinnest = 1e-6;

Triangle make_triangle(const MeshSource& source, int number) {
  Corners corners = source.triangles[number];
  const Place origin = source.nodes[corners[0]];
  const auto side = [&](int c) {
    return Place{source.nodes[corners[c]].r - origin.r, source.nodes[corners[c]].z - origin.z};
  };
  if (side(1).r * side(2).z < side(1).z * side(2).r) std::swap(corners[1], corners[2]);
  const Place a = side(1);
  const Place b = side(2);
  const double cross = a.r * b.z - a.z * b.r;
  const double longest =
      std::max({std::hypot(a.r, a.z), std::hypot(b.r, b.z), std::hypot(a.r - b.r, a.z - b.z)});
  if (!(cross > thinnest * longest * longest)) {
    throw bad_input("{}: this triangle is degenerate: its corners lie on one line",
                    source.triangle_source(number));
  }
  return {{origin.r, origin.z, b.z / cross, -b.r / cross, -a.z / cross, a.r / cross}, corners};
}

/// Two neighbours go along their edge in opposite directions.
std::vector<Corners> find_neighbours(const MeshSource& source,
                                     const std::vector<Triangle>& triangles) {
  struct Edge {
    std::pair<int, int> nodes;
    int triangle, corner;
  };
  std::vector<Edge> edges;
  for (int t = 0; t < std::ssize(triangles); ++t) {
    const Corners& corners = triangles[t].corners;
    for (int c = 0; c < 3; ++c)
      edges.push_back({{corners[(c + 1) % 3], corners[(c + 2) % 3]}, t, c});
  }
  std::ranges::stable_sort(edges, {}, &Edge::nodes);
  if (const auto twin = std::ranges::adjacent_find(edges, {}, &Edge::nodes); twin != edges.end()) {
    throw bad_input("{}: this triangle overlaps the one at {}",
                    source.triangle_source(twin[1].triangle),
                    source.triangle_source(twin->triangle));
  }
  std::vector<Corners> neighbours(triangles.size());
  for (const Edge& edge : edges) {
    const std::pair reverse{edge.nodes.second, edge.nodes.first};
    const auto other = std::ranges::lower_bound(edges, reverse, {}, &Edge::nodes);
    neighbours[edge.triangle][edge.corner] =
        other != edges.end() && other->nodes == reverse ? other->triangle : no_triangle;
  }
  return neighbours;
}

}  // namespace

Mesh::Mesh(const MeshSource& source) : nodes(source.nodes) {
  triangles.reserve(source.triangles.size());
  for (int t = 0; t < std::ssize(source.triangles); ++t)
    triangles.push_back(make_triangle(source, t));
  neighbours = find_neighbours(source, triangles);
}

Place Mesh::centre(int triangle) const {
  const auto [a, b, c] = triangles[triangle].corners;
  return {(nodes[a].r + nodes[b].r + nodes[c].r) / 3, (nodes[a].z + nodes[b].z + nodes[c].z) / 3};
}

double Mesh::area() const {
  double sum = 0;
  for (const auto& [frame, corners] : triangles)
    sum += 0.5 / (frame.first_r * frame.second_z - frame.first_z * frame.second_r);
  return sum;
}

void Mesh::for_each_wall_edge(const std::function<void(int, int)>& visit) const {
  for (std::size_t t = 0; t < triangles.size(); ++t) {
    const Corners& corners = triangles[t].corners;
    for (int c = 0; c < 3; ++c) {
      if (neighbours[t][c] == no_triangle) visit(corners[(c + 1) % 3], corners[(c + 2) % 3]);
    }
  }
}

}  // namespace ridgepoint::xgc

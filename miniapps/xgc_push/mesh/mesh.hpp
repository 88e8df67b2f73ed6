// The triangles of a poloidal plane, which are the same on every plane.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "common/parallel/views.hpp"
#include "miniapps/xgc_push/equilibrium/place.hpp"
#include "miniapps/xgc_push/mesh/frame.hpp"

namespace ridgepoint::xgc {

inline constexpr int most_triangles = 20'000'000;
inline constexpr int no_triangle = -1;

using Corners = std::array<int, 3>;

/// A mesh as it was read or generated.
struct MeshSource {
  std::vector<Place> nodes;
  std::vector<Corners> triangles;
  /// Where an item came from, for errors.
  std::function<std::string(int)> node_source, triangle_source;
};

/// All that a gather needs of a triangle, in one cache line.
struct alignas(64) Triangle {
  Frame<double> frame;
  Corners corners;  ///< anticlockwise
};

/// A Mesh as the kernels see it.
template <class Memory>
struct MeshIn {
  ViewIn<const Place, Memory> nodes;
  ViewIn<const Triangle, Memory> triangles;
  ViewIn<const Corners, Memory> neighbours;
};

struct Mesh {
  /// Turns clockwise triangles round. Refuses those without area, and those that fold over an edge.
  explicit Mesh(const MeshSource& source);

  [[nodiscard]] Place centre(int triangle) const;
  [[nodiscard]] double area() const;

  /// Calls `visit(node, node)` for each edge that has a triangle on one side only.
  void for_each_wall_edge(const std::function<void(int, int)>& visit) const;

  std::vector<Place> nodes;
  std::vector<Triangle> triangles;
  std::vector<Corners> neighbours;  ///< the triangle across from each corner, if there is one
};

}  // namespace ridgepoint::xgc

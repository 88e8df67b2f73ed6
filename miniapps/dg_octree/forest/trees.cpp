#include "miniapps/dg_octree/forest/trees.hpp"

#include <p8est_connectivity.h>
#include <p8est_geometry.h>

#include <numbers>

#include "common/base/hash.hpp"
#include "miniapps/dg_octree/forest/vector.hpp"

namespace ridgepoint::dg {
namespace {

p8est_connectivity_t* join_by_vertices(const HexMesh& mesh) {
  p8est_connectivity_t* const joins = p8est_connectivity_new(
      static_cast<int>(mesh.vertices.size()), static_cast<int>(mesh.hexes.size()), 0, 0, 0, 0);
  std::ranges::copy(coordinates(std::span(mesh.vertices)), joins->vertices);
  for (int tree = 0; tree < joins->num_trees; ++tree) {
    std::ranges::copy(mesh.hexes[tree], joins->tree_to_vertex + 8 * Index{tree});
    for (std::int8_t face = 0; face < 6; ++face) {
      joins->tree_to_tree[6 * tree + face] = tree;
      joins->tree_to_face[6 * tree + face] = face;
    }
  }
  p8est_connectivity_complete(joins);
  return joins;
}

p8est_connectivity_t* connect(const MeshConfig& config, const HexMesh& hexes) {
  [[maybe_unused]] static const bool silenced = (p4est_init(nullptr, SC_LP_SILENT), true);
  switch (config.shape) {
    case Shape::unit:
      return p8est_connectivity_new_unitcube();
    case Shape::periodic:
      return p8est_connectivity_new_periodic();
    case Shape::rotcubes:
      return p8est_connectivity_new_rotcubes();
    case Shape::shell:
      return p8est_connectivity_new_shell();
    case Shape::file:
      return join_by_vertices(hexes);
    default:
      return p8est_connectivity_new_brick(config.trees[0], config.trees[1], config.trees[2],
                                          config.periodic[0], config.periodic[1],
                                          config.periodic[2]);
  }
}

/// Round-off in the corners is forgiven, and is not left in an edge that lies along an axis.
std::optional<std::array<Point, 3>> edges_if_affine(const std::array<Point, 8>& corners) {
  std::array<Point, 3> edges;
  for (int axis = 0; axis < 3; ++axis) {
    edges[axis] = corners[1 << axis] - corners[0];
    const double tolerance = 1e-14 * length(edges[axis]);
    for (int corner = 0; corner < 8; ++corner) {
      const Point edge = corners[corner | 1 << axis] - corners[corner & ~(1 << axis)];
      if (length(edge - edges[axis]) > tolerance) return std::nullopt;
    }
    for (double& component : edges[axis])
      component = std::abs(component) < tolerance ? 0 : component;
  }
  return edges;
}

}  // namespace

Trees::Trees(const MeshConfig& config, const HexMesh& hexes)
    : connectivity_(connect(config, hexes), p8est_connectivity_destroy),
      corners_(connectivity_->num_trees),
      warp_(config.warp) {
  if (config.shape == Shape::shell)
    shell_.reset(p8est_geometry_new_shell(connectivity(), config.radii[1], config.radii[0]),
                 p8est_geometry_destroy);
  for (int tree = 0; tree < count(); ++tree) {
    for (int corner = 0; corner < 8; ++corner) {
      const Index vertex = connectivity_->tree_to_vertex[8 * tree + corner];
      for (int axis = 0; axis < 3; ++axis)
        corners_[tree][corner][axis] = connectivity_->vertices[3 * vertex + axis] *
                                       config.size[axis] / static_cast<double>(config.trees[axis]);
    }
    edges_.push_back(has_straight_edges() ? edges_if_affine(corners_[tree]) : std::nullopt);
  }
}

Point Trees::position(int tree, const Point& at) const {
  std::array<Point, 8> corners = corners_[tree];
  if (shell_) {
    shell_->X(shell_.get(), tree, at.data(), corners[0].data());
  } else {
    for (int axis = 2; axis >= 0; --axis) {
      for (int corner = 0; corner < 1 << axis; ++corner)
        corners[corner] =
            (1 - at[axis]) * corners[corner] + at[axis] * corners[corner + (1 << axis)];
    }
  }
  if (warp_ == 0) return corners[0];
  double shift = warp_;
  for (const double x : corners[0]) shift *= std::sin(2 * std::numbers::pi * x);
  return corners[0] + Point{shift, shift, shift};
}

/// By Newton's method, kept inside the tree.
std::optional<Point> Trees::invert(int tree, const Point& target) const {
  const double size = length(position(tree, {1, 1, 1}) - position(tree, {0, 0, 0}));
  Point at{0.5, 0.5, 0.5};
  if (length(position(tree, at) - target) > 3 * size) return std::nullopt;
  for (int step = 0; step < 40; ++step) {
    const Point here = position(tree, at);
    std::array<Point, 3> slopes;
    for (int axis = 0; axis < 3; ++axis) {
      Point beside = at;
      beside[axis] += at[axis] < 0.5 ? 1e-6 : -1e-6;
      slopes[axis] = 1 / (beside[axis] - at[axis]) * (position(tree, beside) - here);
    }
    for (int axis = 0; axis < 3; ++axis) {
      const double move =
          inner(target - here, cross(slopes[(axis + 1) % 3], slopes[(axis + 2) % 3])) /
          determinant(slopes);
      if (std::isfinite(move)) at[axis] = std::clamp(at[axis] + move, 0.0, 1.0);
    }
  }
  return length(position(tree, at) - target) < 1e-7 * size ? std::optional(at) : std::nullopt;
}

std::optional<TreePoint> Trees::locate(const Point& position) const {
  for (int tree = 0; tree < count(); ++tree) {
    if (const auto at = invert(tree, position)) return TreePoint{tree, *at};
  }
  return std::nullopt;
}

std::uint64_t Trees::checksum() const {
  std::uint64_t sum = 0;
  Index place = 0;
  for (const auto& corners : corners_) {
    for (const double x : coordinates(std::span<const Point>(corners)))
      sum += checksum_term(place++, x);
  }
  for (Index face = 0; face < 6 * Index{count()}; ++face)
    sum += checksum_term(place++, connectivity_->tree_to_tree[face]);
  return sum;
}

}  // namespace ridgepoint::dg

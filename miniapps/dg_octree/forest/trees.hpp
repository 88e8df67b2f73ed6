// The coarse mesh: how the trees are joined, and where they lie. As p4est wants, every rank has
// all.
#pragma once

#include <memory>
#include <optional>

#include "miniapps/dg_octree/config/config.hpp"
#include "miniapps/dg_octree/forest/inp_file.hpp"

struct p8est_connectivity;
struct p8est_geometry;

namespace ridgepoint::dg {

/// A point by its coordinates in [0, 1]^3 of a tree.
struct TreePoint {
  int tree;
  Point at;
};

/// Cheap to copy.
class Trees {
 public:
  /// The `hexes` are those of the configuration's file, if it has one.
  Trees(const MeshConfig& config, const HexMesh& hexes);

  [[nodiscard]] p8est_connectivity* connectivity() const { return connectivity_.get(); }
  [[nodiscard]] int count() const { return static_cast<int>(corners_.size()); }

  [[nodiscard]] Point position(int tree, const Point& at) const;

  /// The three edges of a tree that is a parallelepiped.
  [[nodiscard]] const std::optional<std::array<Point, 3>>& affine_edges(int tree) const {
    return edges_[tree];
  }

  [[nodiscard]] bool has_straight_edges() const { return !shell_ && warp_ == 0; }
  [[nodiscard]] bool is_warped() const { return warp_ != 0; }

  /// In the first tree that holds it.
  [[nodiscard]] std::optional<TreePoint> locate(const Point& position) const;

  [[nodiscard]] std::uint64_t checksum() const;

 private:
  [[nodiscard]] std::optional<Point> invert(int tree, const Point& target) const;

  std::shared_ptr<p8est_connectivity> connectivity_;
  std::shared_ptr<p8est_geometry> shell_;
  std::vector<std::array<Point, 8>> corners_;
  std::vector<std::optional<std::array<Point, 3>>> edges_;
  double warp_;
};

}  // namespace ridgepoint::dg

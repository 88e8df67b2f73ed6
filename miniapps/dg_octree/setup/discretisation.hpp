// From a mesh to the operator that the kernels apply.
#pragma once

#include <vector>

#include "miniapps/dg_octree/setup/face_table.hpp"
#include "miniapps/dg_octree/setup/pool.hpp"
#include "miniapps/dg_octree/setup/trace_layout.hpp"

namespace ridgepoint::dg {

/// A boundary face whose incoming waves are those of the exact solution.
struct ExactFace {
  Index face;
  Index offset;  ///< in the traces
  std::vector<Point> positions;
};

/// Numbers of batches: those that need nothing from other ranks, and those that do.
struct Phases {
  std::vector<Index> inner;
  std::vector<Index> outer;
};

/// Sums and extremes over the rank's elements.
struct Extent {
  double volume = 0;
  double stable_dt = INFINITY;  ///< s; with adaptation, for the finest level that it may reach
  double node_transit = 0;      ///< s: the longest
  Index3 kinds{};               ///< Cartesian, affine and curved elements
  std::vector<Index> faces_of_patch;
};

/// Element e is lane e % lanes of batch e / lanes. Spare lanes have the last element's
/// coefficients, and stay zero.
class Discretisation {
 public:
  /// Both must outlive it. Collective.
  Discretisation(const Problem& problem, const Mesh& mesh, Index lanes);
  Discretisation(const Discretisation&) = delete;
  Discretisation& operator=(const Discretisation&) = delete;

  /// With its arrays in the host's memory.
  [[nodiscard]] const Operator& op() const { return op_; }
  [[nodiscard]] const Operator& device_op() const { return device_op_; }
  [[nodiscard]] Index batches() const { return std::ssize(batches_); }
  [[nodiscard]] const TraceLayout& layout() const { return layout_; }
  [[nodiscard]] const Route& ghost_route() const { return route_; }
  [[nodiscard]] const Phases& element_phases() const { return element_phases_; }
  [[nodiscard]] const Phases& mortar_phases() const { return mortar_phases_; }
  [[nodiscard]] std::span<const ExactFace> exact_faces() const { return exact_faces_; }
  [[nodiscard]] const Extent& extent() const { return extent_; }

 private:
  void add_volumes(FaceTable& table);
  void add_mortars(const FaceTable& table);
  void add_faces(const FaceTable& table);
  void copy_to_device();
  Link link_for(Index face, Boundary boundary, bool& waits);

  const Problem& problem_;
  const Mesh& mesh_;
  Operator op_;
  Operator device_op_;
  std::vector<DeviceView<char>> device_arrays_;  ///< that it points to
  TraceLayout layout_;
  Route route_;
  Pool pool_;
  std::vector<Batch> batches_;
  std::vector<Link> links_;
  std::vector<CoarseFace> coarse_faces_;
  std::vector<MortarBatch> mortars_;
  std::vector<Link> mortar_links_;
  Phases element_phases_;
  Phases mortar_phases_;
  std::vector<ExactFace> exact_faces_;
  Extent extent_;
};

}  // namespace ridgepoint::dg

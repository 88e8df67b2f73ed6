// From a mesh to the operators that the kernels apply.
#pragma once

#include "miniapps/dg_octree/kernels/element_values.hpp"
#include "miniapps/dg_octree/setup/cluster.hpp"
#include "miniapps/dg_octree/setup/element_cache.hpp"
#include "miniapps/dg_octree/setup/face_table.hpp"
#include "miniapps/dg_octree/setup/pool.hpp"

namespace ridgepoint::dg {

/// Sums and extremes over the rank's elements.
struct Extent {
  double volume = 0;            ///< of the domain
  double stable_dt = INFINITY;  ///< s; with adaptation, for the finest level that it may reach
  double node_transit = 0;      ///< s: the longest
  double root_transit = 0;      ///< s: the longest, if the elements were whole trees
  Index3 kinds{};               ///< Cartesian, affine and curved elements
  std::vector<Index> faces_of_patch;
};

class Discretisation {
 public:
  /// The problem must outlive it. It uses and fills the `cache`, if there is one. Collective.
  Discretisation(const Problem& problem, const Mesh& mesh, Index lanes, ElementCache* cache);
  Discretisation(const Discretisation&) = delete;
  Discretisation& operator=(const Discretisation&) = delete;

  /// By rising time step.
  [[nodiscard]] std::span<const Cluster> clusters() const { return clusters_; }
  [[nodiscard]] const Extent& extent() const { return extent_; }
  [[nodiscard]] Index state_size() const { return state_size_; }

  // The elements' parts of an array of that size.
  [[nodiscard]] ElementValues on_host(double* array) const { return values(array, seats_.data()); }
  [[nodiscard]] ElementValues on_device(double* array) const {
    return values(array, device_seats_);
  }

  [[nodiscard]] std::span<const Conversion> device_conversions(int cluster, int phase) const {
    return {device_conversions_[cluster][phase], clusters_[cluster].conversions[phase].size()};
  }

 private:
  [[nodiscard]] ElementValues values(double* array, const ElementLocation* seats) const {
    return {array, seats, problem_.config.equation, lanes_, problem_.basis.nodes()};
  }

  void sort_into_blocks(const Mesh& mesh);
  void add_volumes(const Mesh& mesh, Block& block, FaceTable& table, ElementCache* cache);
  void publish();

  const Problem& problem_;
  Index lanes_;
  Pool pool_;
  std::vector<Cluster> clusters_;
  std::vector<ElementLocation> seats_;
  Index state_size_ = 0;
  Extent extent_;

  const ElementLocation* device_seats_ = nullptr;
  std::vector<std::array<const Conversion*, 2>> device_conversions_;
  std::vector<DeviceView<char>> device_arrays_;  ///< that all pointers to the device lead to
};

}  // namespace ridgepoint::dg

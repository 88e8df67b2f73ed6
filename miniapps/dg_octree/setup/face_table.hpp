// What set-up needs to know of both sides of a face, and the coefficients that follow from that.
#pragma once

#include <vector>

#include "common/parallel/route.hpp"
#include "miniapps/dg_octree/forest/mesh.hpp"
#include "miniapps/dg_octree/setup/medium.hpp"

namespace ridgepoint::dg {

/// As a MortarBatch has them, for one mortar.
struct MortarCoefficients {
  Nodal coarse_normals;
  Nodal defects;
  std::array<Nodal, 4> normals;
  std::array<Nodal, 4> couplings;
};

/// The outward normal and the admittance at each node of each face, the ghosts' included.
class FaceTable {
 public:
  /// Both must outlive it.
  FaceTable(const Problem& problem, const Mesh& mesh);

  /// Different elements may be set at the same time.
  void set(Index element, const std::array<Nodal, 3>& normals, std::span<const Material> materials);

  /// Collective.
  void fill_ghosts(const Route& route);

  /// `boundary` counts if the face is on one.
  [[nodiscard]] Nodal couplings(Index face, Boundary boundary) const;

  [[nodiscard]] MortarCoefficients coefficients(const Mortar& mortar) const;

 private:
  [[nodiscard]] const double* normal(Index face, Index a) const {
    return &values_[(face * size_ + a) * width_];
  }
  [[nodiscard]] Admittance admittance_at(Index face, Index a) const;
  [[nodiscard]] Admittance mean_admittance(Index face) const;
  [[nodiscard]] Nodal defects(const MortarCoefficients& mortar) const;

  const Problem& problem_;
  const Mesh& mesh_;
  Index size_;   ///< of a face
  Index width_;  ///< of a node
  std::vector<double> values_;
};

}  // namespace ridgepoint::dg

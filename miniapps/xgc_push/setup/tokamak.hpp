// The equilibrium and the mesh, which every rank holds whole.
#pragma once

#include <memory>

#include "miniapps/xgc_push/config/config.hpp"
#include "miniapps/xgc_push/mesh/search.hpp"

namespace ridgepoint::xgc {

/// Its members refer to each other, so it stays where it is made.
struct Tokamak {
  /// Refuses a mesh that leaves the equilibrium, or that overlaps itself.
  Tokamak(const FluxTable& table, const std::function<MeshSource(const Separatrix&)>& make_mesh);
  Tokamak(const Tokamak&) = delete;
  Tokamak& operator=(const Tokamak&) = delete;

  /// For a checkpoint.
  [[nodiscard]] Identity identity() const;

  Equilibrium equilibrium;
  Separatrix separatrix;
  MeshSource source;
  Mesh mesh;
  Search search;
};

/// The root reads the files. Settles the smoothing. Collective.
std::unique_ptr<Tokamak> build_tokamak(Job& job, Config& config);

}  // namespace ridgepoint::xgc

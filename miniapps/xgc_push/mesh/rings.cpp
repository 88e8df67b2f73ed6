#include "miniapps/xgc_push/mesh/rings.hpp"

#include <cmath>
#include <numbers>

namespace ridgepoint::xgc {
namespace {

int node_of(int ring, int place) {
  return ring == 0 ? 0 : 1 + 3 * ring * (ring - 1) + place % (6 * ring);
}

/// In each sixth of a ring, triangles point inwards and outwards by turns.
void join_to_inner_ring(int ring, std::vector<Corners>& triangles) {
  for (int place = 0; place < 6 * ring; ++place) {
    const int inner = place - place / ring;
    const int next = node_of(ring, place + 1);
    triangles.push_back({node_of(ring - 1, inner), node_of(ring, place), next});
    if ((place + 1) % ring != 0)
      triangles.push_back({node_of(ring - 1, inner), next, node_of(ring - 1, inner + 1)});
  }
}

}  // namespace

MeshSource make_rings(const Separatrix& separatrix, const RingsConfig& config) {
  const int rings = std::max(2, static_cast<int>(std::lround(std::sqrt(config.cells / 6.0))));
  const int inside = std::min(rings - 1, static_cast<int>(std::lround(rings / config.wall)));
  const double elongation =
      (separatrix.high.z - separatrix.low.z) / (separatrix.high.r - separatrix.low.r);
  MeshSource mesh{.nodes = {separatrix.point(0, 0)}};
  for (int ring = 1; ring <= rings; ++ring) {
    const double level = ring <= inside
                             ? 1.0 * ring / inside
                             : std::lerp(1, config.wall, 1.0 * (ring - inside) / (rings - inside));
    for (int place = 0; place < 6 * ring; ++place) {
      const double turn = std::numbers::pi * place / (3 * ring);
      mesh.nodes.push_back(
          separatrix.point(level, std::atan2(elongation * std::sin(turn), std::cos(turn))));
    }
    join_to_inner_ring(ring, mesh.triangles);
  }
  mesh.node_source = [where = config.where.text](int n) {
    return fmt::format("{}: node {}", where, n);
  };
  mesh.triangle_source = [where = config.where.text](int n) {
    return fmt::format("{}: triangle {}", where, n);
  };
  return mesh;
}

}  // namespace ridgepoint::xgc

#include "miniapps/xgc_push/mesh/rings.hpp"

#include <algorithm>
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

Place scaled(Place at, Place axis, double factor) {
  return {axis.r + factor * (at.r - axis.r), axis.z + factor * (at.z - axis.z)};
}

/// Moves a place towards the magnetic axis until it is on the map.
Place within_map(Place at, const Equilibrium& map) {
  if (map.covers(at) && at.r > 0) return at;
  const Place axis = map.axis;
  const double excess =
      std::max({(at.r - axis.r) / (map.high.r - axis.r), (at.r - axis.r) / (map.low.r - axis.r),
                (at.z - axis.z) / (map.high.z - axis.z), (at.z - axis.z) / (map.low.z - axis.z)});
  return scaled(at, axis, (1 - 1e-6) / excess);
}

/// A ring's straight edges cut its curves. Where the next ring in is too close, as in a coarse mesh
/// or at the map's border, triangles would fold over. Their inner nodes then retreat towards the
/// axis.
void unfold(MeshSource& mesh, int ring) {
  const Place axis = mesh.nodes[0];
  const auto is_inner = [&](int node) { return node < node_of(ring, 0); };
  const auto has_room = [&](const Corners& corners, double margin) {
    std::array<Place, 3> at;
    for (int c = 0; c < 3; ++c)
      at[c] = scaled(mesh.nodes[corners[c]], axis, is_inner(corners[c]) ? 1 + margin : 1);
    return (at[1].r - at[0].r) * (at[2].z - at[0].z) > (at[1].z - at[0].z) * (at[2].r - at[0].r);
  };
  const auto strip =
      std::span(mesh.triangles).subspan(Index{6} * (ring - 1) * (ring - 1), 12 * ring - 6);
  if (std::ranges::all_of(strip, [&](const Corners& corners) { return has_room(corners, 1e-5); }))
    return;
  const double gap = 0.1 / ring;
  // The limit is for equilibria so broken that nothing helps. Mesh refuses those.
  for (int pass = 0, moved = 1; moved > 0 && pass < 100 * ring; ++pass) {
    moved = 0;
    for (const Corners& corners : strip) {
      if (has_room(corners, gap)) continue;
      for (const int node : corners) {
        if (is_inner(node)) mesh.nodes[node] = scaled(mesh.nodes[node], axis, 1 - gap / 2);
      }
      ++moved;
    }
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
      const double angle = std::atan2(elongation * std::sin(turn), std::cos(turn));
      mesh.nodes.push_back(within_map(separatrix.point(level, angle), separatrix.equilibrium()));
    }
    join_to_inner_ring(ring, mesh.triangles);
  }
  for (int ring = rings; ring > 1; --ring) unfold(mesh, ring);
  mesh.node_source = [where = config.where.text](int n) {
    return fmt::format("{}: node {}", where, n);
  };
  mesh.triangle_source = [where = config.where.text](int n) {
    return fmt::format("{}: triangle {}", where, n);
  };
  return mesh;
}

}  // namespace ridgepoint::xgc

#include "miniapps/dg_octree/forest/hex_checks.hpp"

#include <map>
#include <set>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "miniapps/dg_octree/forest/vector.hpp"

namespace ridgepoint::dg {
namespace {

using Hex = std::array<int, 8>;
using Ring = std::array<int, 4>;

/// Each face's corners, anticlockwise from outside.
constexpr std::array<Ring, 6> rings{
    {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};

/// The sum over its corners of the sign of the volume there: 8 or -8 if it is sound.
int handedness(const HexMesh& mesh, const Hex& hex) {
  int sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    std::array<Point, 3> edges;
    for (int axis = 0; axis < 3; ++axis)
      edges[axis] =
          mesh.vertices[hex[corner | 1 << axis]] - mesh.vertices[hex[corner & ~(1 << axis)]];
    const double least = 1e-10 * length(edges[0]) * length(edges[1]) * length(edges[2]);
    sum += determinant(edges) > least ? 1 : determinant(edges) < -least ? -1 : 0;
  }
  return sum;
}

/// Two elements that share a face go round it in opposite directions.
void check_faces(const HexMesh& mesh, std::span<const std::string> names) {
  std::map<std::set<int>, std::vector<std::pair<Ring, std::size_t>>> users;
  for (std::size_t h = 0; h < mesh.hexes.size(); ++h) {
    for (Ring ring : rings) {
      for (int& corner : ring) corner = mesh.hexes[h][corner];
      std::ranges::rotate(ring, std::ranges::min_element(ring));
      auto& earlier = users[{ring.begin(), ring.end()}];
      for (const auto& [other, number] : earlier) {
        if (other != Ring{ring[0], ring[3], ring[2], ring[1]})
          throw bad_input("{} repeats or overlaps another ({})", names[h], names[number]);
      }
      earlier.emplace_back(ring, h);
    }
  }
}

}  // namespace

void check_and_orient(HexMesh& mesh, std::span<const std::string> names) {
  std::vector<std::size_t> mirrored;
  for (std::size_t h = 0; h < mesh.hexes.size(); ++h) {
    Hex& hex = mesh.hexes[h];
    if (std::set(hex.begin(), hex.end()).size() < 8)
      throw bad_input("{} has a node twice; collapsed hexahedra cannot be trees", names[h]);
    const int sign = handedness(mesh, hex);
    if (std::abs(sign) < 8)
      throw bad_input("{} is flat or tangled at a corner; check its nodes and their order",
                      names[h]);
    if (sign > 0) continue;
    std::ranges::rotate(hex, hex.begin() + 4);
    mirrored.push_back(h);
  }
  check_faces(mesh, names);
  if (!mirrored.empty()) {
    mesh.remarks.push_back(fmt::format("{} is left-handed, and has been reordered ({} of {} were)",
                                       names[mirrored.front()], mirrored.size(),
                                       mesh.hexes.size()));
  }
  std::set<Point> places;
  for (const Point& vertex : mesh.vertices) {
    if (places.insert(vertex).second) continue;
    mesh.remarks.push_back(
        fmt::format("the mesh has two nodes at {}. Faces that do not share their nodes are "
                    "boundaries; merge them unless that is meant",
                    format_point(vertex)));
    break;
  }
}

}  // namespace ridgepoint::dg

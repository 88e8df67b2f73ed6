#include "miniapps/dg_octree/forest/hex_checks.hpp"

#include <map>
#include <numeric>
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

/// Things that have been joined, directly or not.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : leader_(count) {
    std::iota(leader_.begin(), leader_.end(), 0);
  }

  std::size_t of(std::size_t item) {
    while (leader_[item] != item) item = leader_[item] = leader_[leader_[item]];
    return item;
  }
  void join(std::size_t a, std::size_t b) { leader_[of(a)] = of(b); }

 private:
  std::vector<std::size_t> leader_;
};

using Joins = std::vector<std::pair<std::size_t, std::size_t>>;

struct Face {
  Ring ring;
  std::size_t hex;
};

/// The pairs of elements that share a face. They must go round it in opposite directions. The other
/// faces go into `boundary`.
Joins find_joins(const HexMesh& mesh, std::span<const std::string> names,
                 std::vector<Face>& boundary) {
  Joins joins;
  std::map<std::set<int>, std::vector<Face>> users;
  for (std::size_t h = 0; h < mesh.hexes.size(); ++h) {
    for (Ring ring : rings) {
      for (int& corner : ring) corner = mesh.hexes[h][corner];
      std::ranges::rotate(ring, std::ranges::min_element(ring));
      auto& earlier = users[{ring.begin(), ring.end()}];
      for (const auto& [other, number] : earlier) {
        if (other != Ring{ring[0], ring[3], ring[2], ring[1]})
          throw bad_input("{} repeats or overlaps another element ({}); remove one of them",
                          names[h], names[number]);
        joins.emplace_back(number, h);
      }
      earlier.push_back({ring, h});
    }
  }
  for (const auto& [corners, sharers] : users) {
    if (sharers.size() == 1) boundary.push_back(sharers[0]);
  }
  return joins;
}

Point centre_of(const HexMesh& mesh, const Ring& ring) {
  Point sum{};
  for (const int corner : ring) sum = sum + mesh.vertices[corner];
  return 0.25 * sum;
}

/// Whether a point is on one of the four triangles between a face's centre and its edges.
bool lies_on(const HexMesh& mesh, const Ring& ring, const Point& point) {
  constexpr double slack = 1e-4;
  const Point centre = centre_of(mesh, ring);
  for (int n = 0; n < 4; ++n) {
    const Point a = mesh.vertices[ring[n]] - centre;
    const Point b = mesh.vertices[ring[(n + 1) % 4]] - centre;
    const Point normal = cross(a, b);
    const double area = inner(normal, normal);  // twice it, squared
    const double u = inner(cross(point - centre, b), normal) / area;
    const double v = inner(cross(a, point - centre), normal) / area;
    const double height = std::abs(inner(point - centre, normal)) / length(normal);
    if (u > -slack && v > -slack && u + v < 1 + slack && height < 1e-6 * length(a - b)) return true;
  }
  return false;
}

/// Looks for a boundary face whose centre lies on another. The faces are sorted along a slanted
/// direction, so that each is compared only with a thin slice of the others.
std::string find_crack(const HexMesh& mesh, std::vector<Face> boundary,
                       std::span<const std::string> names) {
  constexpr Point slant{0.83, 0.47, 0.29};
  const auto place = [&](const Face& face) { return inner(slant, centre_of(mesh, face.ring)); };
  const auto corner_place = [&](int corner) { return inner(slant, mesh.vertices[corner]); };
  std::ranges::sort(boundary, {}, place);
  for (const Face& face : boundary) {
    const auto [first, last] = std::ranges::minmax(face.ring, {}, corner_place);
    const Point centre = centre_of(mesh, face.ring);
    double radius = 0;
    for (const int corner : face.ring)
      radius = std::max(radius, length(mesh.vertices[corner] - centre));
    for (auto other = std::ranges::lower_bound(boundary, corner_place(first), {}, place);
         other != boundary.end() && place(*other) <= corner_place(last); ++other) {
      const Point point = centre_of(mesh, other->ring);
      if (other->hex == face.hex || length(point - centre) > radius ||
          !lies_on(mesh, face.ring, point))
        continue;
      return fmt::format(
          "{} touches another element ({}) at {}, but they do not share that face's nodes",
          names[face.hex], names[other->hex], format_point(point));
    }
  }
  return "";
}

void remark_on_pieces(HexMesh& mesh, const Joins& joins, std::span<const std::string> names) {
  DisjointSets pieces(mesh.hexes.size());
  for (const auto& [a, b] : joins) pieces.join(a, b);
  for (std::size_t h = 1; h < mesh.hexes.size(); ++h) {
    if (pieces.of(h) == pieces.of(0)) continue;
    mesh.remarks.push_back(
        fmt::format("{} is not joined to the first element by shared faces, so no wave can pass "
                    "between them; merge their nodes unless this is intended",
                    names[h]));
    return;
  }
}

/// p4est's balance aborts where trees touch only along an edge or at a corner. No flux crosses
/// there, so each side gets vertices of its own.
void part_mere_contacts(HexMesh& mesh, const Joins& joins) {
  DisjointSets corners(8 * mesh.hexes.size());
  for (const auto& [a, b] : joins) {
    for (std::size_t pair = 0; pair < 64; ++pair) {
      if (mesh.hexes[a][pair / 8] == mesh.hexes[b][pair % 8])
        corners.join(8 * a + pair / 8, 8 * b + pair % 8);
    }
  }
  std::map<std::size_t, int> vertex_of_group;
  std::vector<Point> vertices;
  for (std::size_t corner = 0; corner < 8 * mesh.hexes.size(); ++corner) {
    int& vertex = mesh.hexes[corner / 8][corner % 8];
    const auto [place, is_new] =
        vertex_of_group.try_emplace(corners.of(corner), static_cast<int>(vertices.size()));
    if (is_new) vertices.push_back(mesh.vertices[vertex]);
    vertex = place->second;
  }
  mesh.vertices = std::move(vertices);
}

/// Swaps a hexahedron's bottom and top.
void mirror(HexMesh& mesh, std::size_t h) {
  std::ranges::rotate(mesh.hexes[h], mesh.hexes[h].begin() + 4);
  if (!mesh.bulges.empty())
    std::swap_ranges(mesh.bulges[h].begin(), mesh.bulges[h].begin() + 9,
                     mesh.bulges[h].begin() + 18);
  const auto bottom = static_cast<int>(6 * h + 4);
  for (auto& [name, group] : mesh.groups) {
    const bool had_bottom = group.faces.erase(bottom) > 0;
    if (group.faces.erase(bottom + 1) > 0) group.faces.insert(bottom);
    if (had_bottom) group.faces.insert(bottom + 1);
  }
}

}  // namespace

void check_and_orient(HexMesh& mesh, std::span<const std::string> names) {
  std::vector<std::size_t> mirrored;
  for (std::size_t h = 0; h < mesh.hexes.size(); ++h) {
    const Hex& hex = mesh.hexes[h];
    if (std::set(hex.begin(), hex.end()).size() < 8)
      throw bad_input("{} has a node twice; each hexahedron needs eight distinct nodes", names[h]);
    const int sign = handedness(mesh, hex);
    if (std::abs(sign) < 8)
      throw bad_input("{} is flat or tangled at a corner; check its nodes and their order",
                      names[h]);
    if (sign > 0) continue;
    mirror(mesh, h);
    mirrored.push_back(h);
  }
  std::vector<Face> boundary;
  const Joins joins = find_joins(mesh, names, boundary);
  mesh.crack = find_crack(mesh, std::move(boundary), names);
  if (!mirrored.empty()) {
    mesh.remarks.push_back(
        fmt::format("{} is left-handed, so its nodes were reordered (in all, {} of the {} elements "
                    "were reordered)",
                    names[mirrored.front()], mirrored.size(), mesh.hexes.size()));
  }
  remark_on_pieces(mesh, joins, names);
  part_mere_contacts(mesh, joins);
}

}  // namespace ridgepoint::dg

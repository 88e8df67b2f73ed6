#include "miniapps/xgc_push/mesh/search.hpp"

#include <numbers>

#include "tests/support.hpp"

namespace ridgepoint::xgc {
namespace {

/// A jittered grid with random squares left out: its wall has bays, holes and islands.
MeshSource ragged_mesh(test::Dice& dice, int side) {
  MeshSource mesh;
  const auto jitter = [&] { return static_cast<double>(dice.between(-200, 200)) / 1000; };
  for (int j = 0; j <= side; ++j) {
    for (int i = 0; i <= side; ++i)
      mesh.nodes.push_back({1 + 0.1 * (i + jitter()), 0.03 * (j + jitter())});
  }
  for (int j = 0; j < side; ++j) {
    for (int i = 0; i < side; ++i) {
      const int n = j * (side + 1) + i;
      if (n > 0 && dice.between(0, 4) == 0) continue;
      mesh.triangles.push_back({n, n + 1, n + side + 2});
      mesh.triangles.push_back({n, n + side + 1, n + side + 2});  // clockwise
    }
  }
  return mesh;
}

/// By the areas that the point makes with the edges, without the mesh's frames.
int brute_force(const MeshSource& mesh, Place at) {
  const auto area = [](Place a, Place b, Place c) {
    return (b.r - a.r) * (c.z - a.z) - (b.z - a.z) * (c.r - a.r);
  };
  for (int t = 0; t < std::ssize(mesh.triangles); ++t) {
    const Corners& n = mesh.triangles[t];
    const Place a = mesh.nodes[n[0]];
    const Place b = mesh.nodes[n[1]];
    const Place c = mesh.nodes[n[2]];
    const double whole = area(a, b, c);
    if (std::min({area(at, b, c) / whole, area(a, at, c) / whole, area(a, b, at) / whole}) > -1e-10)
      return t;
  }
  return no_triangle;
}

/// Every vertex, a point on every edge, and points all over, also far outside.
std::vector<Place> awkward_places(test::Dice& dice, const MeshSource& mesh, int side) {
  std::vector<Place> places = mesh.nodes;
  const auto share = [&] { return static_cast<double>(dice.between(0, 1'000'000)) / 1e6; };
  for (const Corners& corners : mesh.triangles) {
    for (int c = 0; c < 3; ++c) {
      const Place a = mesh.nodes[corners[c]];
      const Place b = mesh.nodes[corners[(c + 1) % 3]];
      const double t = share();
      places.push_back({std::lerp(a.r, b.r, t), std::lerp(a.z, b.z, t)});
      places.push_back({0.9 + 0.1 * (side + 2) * share(), 0.03 * ((side + 2) * share() - 1)});
    }
  }
  places.insert(places.end(), {{1e300, 0}, {-5, -5}, {1.1, 1e9}});
  return places;
}

TEST(Search, AgreesWithBruteForceFromAnyStart) {
  test::Dice dice(9);
  for (const int side : {1, 2, 7, 14}) {
    const MeshSource source = ragged_mesh(dice, side);
    const Mesh mesh(source);
    const Search search = make_search(mesh);
    for (const Place at : awkward_places(dice, source, side)) {
      const int expected = at.r > 1e9 ? no_triangle : brute_force(source, at);
      const auto start =
          static_cast<int>(dice.between(no_triangle, std::ssize(mesh.triangles) - 1));
      ASSERT_THAT((std::array{search.find(at), search.locate(at), search.walk(start, at)}),
                  testing::Each(expected))
          << at.r << ", " << at.z;
      ASSERT_FALSE(expected == no_triangle && search.is_inner(search.bucket_of(at.r, at.z)));
    }
    EXPECT_EQ(search.walk(0, {NAN, NAN}), no_triangle);
  }
}

}  // namespace
}  // namespace ridgepoint::xgc

#include "miniapps/dg_octree/config/readers.hpp"
#include "miniapps/dg_octree/forest/octant.hpp"

namespace ridgepoint::dg {
namespace {

using deck::Node;

void read_brick(const Node& node, MeshConfig& mesh) {
  const bool brick = mesh.shape == Shape::brick;
  mesh.chooses_trees =
      brick && !node.has("trees") && node.has("size") && !node.has("level") && mesh.warp == 0;
  if (given(node["trees"], brick, "'forest: brick'") || (brick && !node.has("size"))) {
    mesh.trees = node["trees"].integers(1, 200);
  } else if (brick && !mesh.chooses_trees) {
    const Point size = node["size"].lengths();
    for (int axis = 0; axis < 3; ++axis)
      mesh.trees[axis] = std::lround(std::min(size[axis] / std::ranges::min(size), 200.0));
  }
  for (int axis = 0; axis < 3; ++axis) {
    mesh.size[axis] = static_cast<double>(mesh.trees[axis]);
    mesh.periodic[axis] = given(node["periodic"], brick, "'forest: brick'")
                              ? node["periodic"].triple()[axis].flag()
                              : mesh.shape == Shape::periodic;
  }
  if (given(node["size"], brick, "'forest: brick'")) mesh.size = node["size"].lengths();
}

void read_radii(const Node& node, MeshConfig& mesh) {
  const bool is_ball = mesh.shape == Shape::ball;
  if (!given(node, is_ball || mesh.shape == Shape::shell, "'forest: shell' or 'forest: ball'"))
    return;
  mesh.radii.clear();
  for (const Node& radius : node.items()) mesh.radii.push_back(radius.positive());
  if (std::ranges::adjacent_find(mesh.radii, std::greater_equal()) != mesh.radii.end() ||
      (is_ball ? mesh.radii.empty() || mesh.radii.size() > 1000 : mesh.radii.size() != 2))
    throw node.mismatch(is_ball ? "a list of rising radii" : "[inner, outer]");
}

Refinement read_refinement(const Node& node, const Node& define, int level) {
  Refinement refine;
  if (node.has("fractal"))
    refine.fractal = static_cast<int>(node["fractal"].integer(0, deepest_level - level));
  if (node.has("level")) refine.level = read_with_unit(node["level"], define);
  if (node.has("frequency")) refine.frequency = node["frequency"].positive();
  if (given(node["points"], node.has("frequency"), "'frequency'"))
    refine.points = node["points"].positive();
  if (node.has("interfaces"))
    refine.interface_levels = static_cast<int>(node["interfaces"].integer(0, deepest_level));
  return refine;
}

}  // namespace

MeshConfig read_mesh(const Node& node, const Node& define) {
  using enum Shape;
  MeshConfig mesh{
      .warp = node["warp"].number(),
      .level = static_cast<int>(node.has("level") ? node["level"].integer(0, deepest_level) : 0),
      .full_balance = node["balance"].choice<bool>({{"face", false}, {"full", true}}),
      .is_fixed = node.has("level") || node["refine"].has("frequency"),
      .where = node.location()};
  if (node.one_key_of({"forest", "file"}) == "file") {
    mesh.shape = file;
    mesh.file = node["file"].file();
  } else {
    mesh.shape = node["forest"].choice<Shape>({{"unit", unit},
                                               {"periodic", periodic},
                                               {"brick", brick},
                                               {"rotcubes", rotcubes},
                                               {"shell", shell},
                                               {"ball", ball}});
  }
  mesh.allows_cracks =
      given(node["cracks"], mesh.shape == file, "mesh.file") && node["cracks"].flag();
  read_brick(node, mesh);
  for (int axis = 0; axis < 3; ++axis) {
    if (mesh.warp != 0 && mesh.periodic[axis] && mesh.size[axis] != std::floor(mesh.size[axis]))
      throw node["warp"].error(
          "the warp has a period of 1 m, so mesh.size must be a whole number of metres along each "
          "periodic axis");
  }
  read_radii(node["radii"], mesh);
  if (node.has("interfaces")) {
    mesh.interfaces = node["interfaces"].choice<Interfaces>({{"fit", Interfaces::fit},
                                                             {"average", Interfaces::average},
                                                             {"ignore", Interfaces::ignore}});
  }
  mesh.refine = read_refinement(node["refine"], define, mesh.level);
  return mesh;
}

}  // namespace ridgepoint::dg

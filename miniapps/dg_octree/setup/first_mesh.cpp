#include "miniapps/dg_octree/setup/first_mesh.hpp"

#include "common/instrument/region.hpp"
#include "common/parallel/runtime.hpp"
#include "miniapps/dg_octree/setup/gridded.hpp"
#include "miniapps/dg_octree/setup/ruler.hpp"

namespace ridgepoint::dg {

Forest first_forest(const Problem& problem, int level, double bytes_an_element) {
  const Comm& comm = problem.comm;
  const MeshConfig& config = problem.config.mesh;
  const auto require_room = [&](double elements) {
    require_memory(
        comm, elements / comm.size() * bytes_an_element,
        fmt::format("{}: a mesh of {:.0f} elements or more", config.where.text, elements));
  };
  require_room(std::ldexp(problem.trees.count(), 3 * level));
  Forest forest(comm, problem.trees, level);
  while (true) {
    const std::vector<Octant> elements = forest.elements();
    cover_elements(problem, elements);
    std::vector<int> marks(elements.size());
    comm.together([&] {
      for_each_with<Ruler>(problem, std::ssize(elements), [&](Index e, const Ruler& ruler) {
        marks[e] = ruler.is_too_coarse(elements[e], level) ? 1 : 0;
      });
    });
    const Index splits = comm.sum(std::ranges::count(marks, 1));
    if (splits == 0) break;
    require_room(static_cast<double>(forest.total() + 7 * splits));
    forest.refine([&](const Octant& box) { return marks[find_holder(elements, box)] == 1; });
    forest.partition();
  }
  forest.balance(config.full_balance);
  require_room(static_cast<double>(forest.total()));
  return forest;
}

std::vector<int> work_weights(const Trees& trees, const Mesh& mesh) {
  constexpr int affine = 10;
  constexpr int curved = 16;
  constexpr int mortar = 8;
  std::vector<int> weights;
  weights.reserve(mesh.elements.size());
  for (const Octant& element : mesh.elements)
    weights.push_back(trees.affine_edges(element.tree) ? affine : curved);
  for (const Mortar& sides : mesh.mortars) {
    if (!mesh.is_ghost(sides.coarse)) weights[sides.coarse / faces] += mortar;
  }
  return weights;
}

Mesh share_out(const Problem& problem, Forest& forest, std::vector<double>& values, Index width) {
  const Region region("partition");
  if (problem.comm.size() > 1)
    forest.partition(work_weights(problem.trees, forest.mesh()), values, width);
  cover_elements(problem, forest.elements());
  return forest.mesh();
}

double bytes_an_element(const Problem& problem, const Variant& variant) {
  const Sizes& sizes = problem.sizes;
  const Config& config = problem.config;
  bool curved = false;
  for (int tree = 0; tree < problem.trees.count(); ++tree)
    curved = curved || !problem.trees.affine_edges(tree);
  const bool varies = curved || !config.material.is_uniform() || config.flow.rotates();
  const Operator shape{.equation = config.equation, .n = problem.basis.n, .lanes = variant.lanes};
  const Index copies = config.adapt.every > 0 ? 3 : 2;
  const Index a_node = copies * sizes.unknowns +
                       (curved || config.flow.rotates() ? 3 * sizes.normal : 0) +
                       (varies ? sizes.masses : 0);
  const Index a_face_node = 2 * sizes.waves + (varies ? sizes.couplings : 0);
  const Index scratch = (variant.scratch(shape, 2) - variant.scratch(shape, 1)) / variant.lanes;
  return 600 + 8 * static_cast<double>(shape.nodes() * a_node +
                                       faces * shape.face_size() * a_face_node + scratch);
}

}  // namespace ridgepoint::dg

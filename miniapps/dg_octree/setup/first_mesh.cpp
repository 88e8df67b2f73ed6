#include "miniapps/dg_octree/setup/first_mesh.hpp"

#include <limits>

#include "common/base/text.hpp"
#include "common/instrument/region.hpp"
#include "common/parallel/runtime.hpp"
#include "miniapps/dg_octree/setup/gridded.hpp"
#include "miniapps/dg_octree/setup/mesh_estimate.hpp"
#include "miniapps/dg_octree/setup/refinement_criterion.hpp"

namespace ridgepoint::dg {

void require_room_for_elements(const Problem& problem, double elements, double bytes_an_element) {
  const double bytes = elements / problem.comm.size() * bytes_an_element;
  const std::string what = fmt::format("{}: a mesh of {:.3g} elements or more",
                                       problem.config.mesh.where.text, elements);
  require_device_memory(problem.comm, bytes, what);
  require_memory(problem.comm, bytes, what);
}

Forest first_forest(const Problem& problem, int level, double bytes_an_element) {
  const Comm& comm = problem.comm;
  const MeshConfig& config = problem.config.mesh;
  const auto require_room = [&](double elements) {
    require_room_for_elements(problem, elements, bytes_an_element);
  };
  require_room(std::ldexp(problem.trees.count(), 3 * level));
  Forest forest(comm, problem.trees, level);
  while (true) {
    const std::vector<Octant> elements = forest.elements();
    cover_elements(problem, elements);
    std::vector<int> marks(elements.size());
    comm.together([&] {
      for_each_with<RefinementCriterion>(
          problem, std::ssize(elements), [&](Index e, const RefinementCriterion& criterion) {
            marks[e] = criterion.is_too_coarse(elements[e], level) ? 1 : 0;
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

ForeseenMesh foresee_mesh(const Problem& problem, int ranks) {
  constexpr double most_built = 40'000;
  constexpr double bytes_an_octant = 100;
  const MeshConfig& config = problem.config.mesh;
  const double most = static_cast<double>(ranks) * std::numeric_limits<std::int32_t>::max();
  const MeshEstimate estimate = estimate_mesh(problem, most);
  if (estimate.elements > most) {
    throw problem.comm.shared(
        config.where.error("a mesh of {:.3g} elements or more cannot fit on {}; refine it less",
                           estimate.elements, format_count(ranks, "rank")));
  }
  const bool scalable = !config.refine.level && config.refine.frequency == 0;
  int level = config.level;
  while (scalable && level > 1 && std::ldexp(problem.trees.count(), 3 * level) > most_built)
    --level;
  const int skipped = config.level - level;
  if (std::ldexp(estimate.elements, -3 * skipped) > (scalable ? 50 : 5) * most_built)
    return {estimate.elements, stable_step(problem, estimate.sample), ", estimated from a sample"};
  const Forest forest = first_forest(problem, level, bytes_an_octant);
  return {std::ldexp(static_cast<double>(forest.total()), 3 * skipped),
          stable_step(problem, forest.elements(), skipped),
          skipped > 0 ? fmt::format(", estimated from the mesh at level {}", level) : ""};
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

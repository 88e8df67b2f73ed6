#include "miniapps/dg_octree/setup/first_mesh.hpp"

#include <limits>

#include "common/base/text.hpp"
#include "common/instrument/region.hpp"
#include "common/parallel/runtime.hpp"
#include "miniapps/dg_octree/setup/gridded.hpp"
#include "miniapps/dg_octree/setup/mesh_estimate.hpp"
#include "miniapps/dg_octree/setup/partition.hpp"
#include "miniapps/dg_octree/setup/refinement_criterion.hpp"

namespace ridgepoint::dg {

void require_room_for_elements(const Problem& problem, double elements, double bytes_per_element) {
  const double bytes = elements / problem.comm.size() * bytes_per_element;
  const std::string what = fmt::format("{}: a mesh of {:.3g} elements or more",
                                       problem.config.mesh.where.text, elements);
  require_mirrored_memory(problem.comm, bytes, what);
}

Forest first_forest(const Problem& problem, int level, double bytes_per_element) {
  const Comm& comm = problem.comm;
  const MeshConfig& config = problem.config.mesh;
  const auto require_room = [&](double elements) {
    require_room_for_elements(problem, elements, bytes_per_element);
  };
  require_room(std::ldexp(problem.trees.count_in_domain(), 3 * level));
  Forest forest(comm, problem.trees, problem.trees.has_layers() ? 0 : level);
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
    forest.refine([&](const Octant& box) {
      const Index e = find_holder(elements, box);
      return e >= 0 && marks[e] == 1;
    });
    forest.partition();
  }
  forest.balance(config.full_balance);
  require_room(static_cast<double>(forest.total()));
  return forest;
}

PlannedMesh plan_mesh(const Problem& problem, int ranks) {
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
  const bool scalable = !config.refine.level && problem.nodes_per_second == 0 &&
                        !problem.trees.has_layers() && problem.config.has_uniform_material();
  int level = config.level;
  while (scalable && level > 1 && std::ldexp(problem.trees.count(), 3 * level) > most_built)
    --level;
  const int skipped = config.level - level;
  if (std::ldexp(estimate.elements, -3 * skipped) > (scalable ? 50 : 5) * most_built)
    return {estimate.elements, stable_step(problem, estimate.sample), ", estimated from a sample"};
  Forest forest = first_forest(problem, level, bytes_an_octant);
  const ClusterSteps steps = skipped == 0 && may_step_locally(problem.config)
                                 ? share_out(problem, forest, {}).steps
                                 : ClusterSteps{};
  return {std::ldexp(static_cast<double>(problem.comm.sum(Index{std::ssize(forest.elements())})),
                     3 * skipped),
          steps.count > 1 ? steps.longest : stable_step(problem, forest.elements(), skipped),
          skipped > 0 ? fmt::format(", estimated from the mesh at level {}", level) : "",
          steps.count};
}

double bytes_per_element(const Problem& problem, const Variant& variant) {
  const Sizes& sizes = problem.sizes;
  const Config& config = problem.config;
  bool curved = false;
  for (int tree = 0; tree < problem.trees.count(); ++tree)
    curved = curved || !problem.trees.affine_edges({tree});
  const bool varies = curved || !config.has_uniform_material() || config.flow.rotates();
  const Operator shape{.equation = config.equation, .n = problem.basis.n, .lanes = variant.lanes};
  const Index copies = config.adapt.every > 0 ? 3 : 2;
  const Index metrics =
      (curved || config.flow.rotates() ? 3 * sizes.normal : 0) + (varies ? sizes.masses : 0);
  // With adaptation, the cache of elements has those again, and the material.
  const Index cached =
      config.adapt.every > 0 ? metrics + (config.has_uniform_material() ? 0 : 3) : 0;
  const Index a_node = copies * sizes.unknowns + metrics + cached;
  // A brick's layers may have most of its elements. Each axis adds a memory, its change and a rate.
  const Index of_layers = !problem.trees.has_layers()
                              ? 0
                              : (problem.absorption.multiaxial > 0 ? 2 : 1) * (4 * sizes.waves + 1);
  const Index a_face_node = 2 * sizes.waves + (varies ? sizes.couplings : 0);
  const Index scratch = (variant.scratch(shape, 2) - variant.scratch(shape, 1)) / variant.lanes;
  return 600 + 8 * static_cast<double>(shape.nodes() * (a_node + of_layers) +
                                       faces * shape.face_size() * a_face_node + scratch);
}

}  // namespace ridgepoint::dg

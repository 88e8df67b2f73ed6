#include "miniapps/pvfmm_vlist/exchange/domain.hpp"

#include <cmath>

#include "common/parallel/huge_pages.hpp"
#include "common/parallel/threads.hpp"
#include "miniapps/pvfmm_vlist/exchange/essential_tree.hpp"
#include "miniapps/pvfmm_vlist/exchange/refine.hpp"

namespace ridgepoint::fmm {
namespace {

Cube bounding_cube(const Comm& comm, const Points& points) {
  Point least{INFINITY, INFINITY, INFINITY};
  Point most{-INFINITY, -INFINITY, -INFINITY};
  for (const auto set : {points.sources, points.targets.value_or(std::span<const Point>())}) {
    for (const Point& at : set) {
      for (int axis = 0; axis < 3; ++axis) {
        least[axis] = std::min(least[axis], at[axis]);
        most[axis] = std::max(most[axis], at[axis]);
      }
    }
  }
  comm.reduce_in_place(std::span<double>(least), MPI_MIN);
  comm.reduce_in_place(std::span<double>(most), MPI_MAX);
  return {least, most};
}

std::vector<Particle> sorted_particles(const Comm& comm, const Points& points, const Cube& cube,
                                       Index max_per_leaf, int group_size) {
  const Region region("sort");
  const auto targets = points.targets.value_or(std::span<const Point>());
  auto particles = huge_vector<Particle>(std::ssize(points.sources) + std::ssize(targets));
  const auto add = [&](std::span<const Point> set, Role role, Particle* to) {
    const int shares = thread_count();
    parallel_tasks("keys", shares, [&](Index share) {
      const Index end = part_begin(std::ssize(set), shares, share + 1);
      for (Index n = part_begin(std::ssize(set), shares, share); n < end; ++n) {
        const Point at = cube.in_tree_units(set[n]);
        to[n] = {cube.key_of(at), at, static_cast<std::uint32_t>(n),
                 static_cast<std::uint32_t>(comm.rank()), static_cast<std::uint32_t>(role)};
      }
    });
  };
  add(points.sources, points.targets ? Role::source : Role::both, particles.data());
  add(targets, Role::target, particles.data() + points.sources.size());
  sort_over_ranks(comm, particles, max_per_leaf, group_size);
  return particles;
}

std::vector<BoxRecord> leaves_by_work(const Comm& comm, std::vector<Particle>& particles,
                                      Index max_per_leaf, const Costs& costs, int group_size) {
  const Region region("refine");
  const Ownership ownership(comm, particles, group_size);
  std::vector<BoxRecord> leaves = balanced_leaves(comm, ownership, particles, max_per_leaf);
  if (comm.size() == 1) return leaves;
  const Region partition("partition");
  const Octree tree = essential_tree(comm, ownership, leaves);
  const Lists lists = make_lists(tree, std::llround(costs.surface_points));
  share_work(comm, leaf_work(tree, lists, costs), leaves, particles);
  return leaves;
}

using HasRole = bool (Particle::*)() const;

std::vector<Point> positions_of(std::span<const Particle> particles, HasRole has_role) {
  std::vector<Point> positions;
  positions.reserve(particles.size());
  for (const Particle& particle : particles) {
    if ((particle.*has_role)()) positions.push_back(particle.position);
  }
  return positions;
}

Route route_from_caller(const Comm& comm, std::span<const Particle> particles, HasRole has_role) {
  Messages<std::uint32_t> origins;
  Messages<Index> places;
  Index place = 0;
  for (const Particle& particle : particles) {
    if (!(particle.*has_role)()) continue;
    origins[particle.rank].push_back(particle.index);
    places[particle.rank].push_back(place++);
  }
  return Route::asking_for(comm, origins, std::move(places),
                           [](std::uint32_t index) { return Index{index}; });
}

/// Makes routes that bring boxes from their owners.
struct BoxRoutes {
  const Comm& comm;
  const Octree& tree;
  const Ownership& ownership;

  /// Of the `wanted` nodes, those that others own, each once.
  [[nodiscard]] std::vector<NodeId> ghosts(std::vector<NodeId> wanted) const {
    std::erase_if(wanted, [&](NodeId id) { return id == no_node || tree[id].owned; });
    std::ranges::sort(wanted);
    wanted.erase(std::ranges::unique(wanted).begin(), wanted.end());
    return wanted;
  }

  [[nodiscard]] Route bringing(std::vector<NodeId> wanted) const {
    const auto box_of = [&](NodeId id) { return tree[id].octant; };
    Messages<Octant> names;
    Messages<Index> copies;
    for (const auto& [owner, ids] : ownership.by_owner(ghosts(std::move(wanted)), box_of)) {
      std::ranges::transform(ids, std::back_inserter(names[owner]), box_of);
      copies[owner].assign(ids.begin(), ids.end());
    }
    return Route::asking_for(comm, names, std::move(copies),
                             [&](const Octant& box) { return tree.find(box); });
  }
};

void append(std::vector<NodeId>& all, const std::vector<std::vector<NodeId>>& lists) {
  for (const auto& list : lists) all.insert(all.end(), list.begin(), list.end());
}

std::vector<NodeId> leaves_needed(const Lists& lists) {
  std::vector<NodeId> needed;
  append(needed, lists.u);
  append(needed, lists.x);
  return needed;
}

std::vector<NodeId> multipoles_needed(const Octree& tree, const Lists& lists) {
  std::vector<NodeId> needed;
  append(needed, lists.w);
  for (const Family& family : lists.families) {
    for (const Family::Colleague& colleague : family.colleagues) {
      const Node& node = tree[colleague.node];
      for_each_bit(node.with_sources, [&](int c) { needed.push_back(node.children[c]); });
    }
  }
  return needed;
}

void plan_stages(Domain& domain, const BoxRoutes& routes) {
  const Octree& tree = domain.tree;
  std::array<std::vector<NodeId>, deepest_level + 1> private_boxes;
  std::array<std::vector<NodeId>, deepest_level + 1> shared_boxes;
  int deepest_shared = 0;
  for (NodeId id = 0; id < tree.size(); ++id) {
    if (!tree[id].owned) continue;
    const bool is_private = routes.ownership.is_private(tree[id].octant);
    (is_private ? private_boxes : shared_boxes)[tree[id].octant.level()].push_back(id);
    if (!is_private) deepest_shared = tree[id].octant.level();
  }
  deepest_shared = domain.comm.max(deepest_shared);

  for (int level = first_far_level; level <= deepest_level; ++level) {
    if (!private_boxes[level].empty())
      domain.private_stages.push_back({level, private_boxes[level]});
    if (level > deepest_shared) continue;
    std::vector<NodeId> children;
    for (const NodeId id : shared_boxes[level])
      children.insert(children.end(), tree[id].children.begin(), tree[id].children.end());
    std::vector<NodeId> parents;
    for (const NodeId id : private_boxes[level + 1]) parents.push_back(tree[id].parent);
    for (const NodeId id : shared_boxes[level + 1]) parents.push_back(tree[id].parent);
    domain.shared_stages.push_back(
        {{level, shared_boxes[level]}, routes.bringing(children), routes.bringing(parents)});
  }
}

/// Gives each leaf its place in the arrays of particles, and fetches the ghosts' positions.
void place_leaves(Domain& domain, const std::vector<NodeId>& ghosts) {
  const Octree& tree = domain.tree;
  domain.first_source.resize(tree.size());
  domain.first_target.resize(tree.size());
  Index sources = 0;
  Index targets = 0;
  for (const auto* leaves : {&tree.leaves(), &ghosts}) {
    for (const NodeId id : *leaves) {
      domain.first_source[id] = std::exchange(sources, sources + tree[id].sources);
      domain.first_target[id] = std::exchange(targets, targets + tree[id].targets);
    }
  }
  domain.sources.resize(sources);
  domain.ghost_leaves.copy_on_host([&](Index id) {
    const Run run = domain.sources_of_leaf(id, 3);
    return coordinates(std::span(domain.sources)).subspan(run.first, run.count);
  });
}

}  // namespace

Domain make_domain(const Comm& comm, const Points& points, Index max_per_leaf, const Costs& costs,
                   int group_size) {
  const Region region("tree");
  const Cube cube = bounding_cube(comm, points);
  std::vector<Particle> particles = sorted_particles(comm, points, cube, max_per_leaf, group_size);
  const std::vector<BoxRecord> leaves =
      leaves_by_work(comm, particles, max_per_leaf, costs, group_size);

  const Region lists_region("lists");
  const Ownership ownership(comm, particles, group_size);
  const Octree tree = essential_tree(comm, ownership, leaves);
  const BoxRoutes routes{comm, tree, ownership};
  Lists lists = make_lists(tree, std::llround(costs.surface_points));
  const std::vector<NodeId> ghost_leaves = routes.ghosts(leaves_needed(lists));
  const std::vector<NodeId> ghost_multipoles = routes.ghosts(multipoles_needed(tree, lists));
  Domain domain{.comm = comm,
                .cube = cube,
                .tree = tree,
                .lists = std::move(lists),
                .sources = positions_of(particles, &Particle::is_source),
                .targets = positions_of(particles, &Particle::is_target),
                .targets_brought = std::ssize(points.targets.value_or(points.sources)),
                .targets_are_sources = !points.targets,
                .into_tree = route_from_caller(comm, particles, &Particle::is_source),
                .out_of_tree = route_from_caller(comm, particles, &Particle::is_target).reversed(),
                .ghost_leaves = routes.bringing(ghost_leaves),
                .ghost_multipoles = routes.bringing(ghost_multipoles)};
  place_leaves(domain, ghost_leaves);
  plan_stages(domain, routes);
  return domain;
}

}  // namespace ridgepoint::fmm

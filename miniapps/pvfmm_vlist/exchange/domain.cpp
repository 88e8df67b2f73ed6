#include "miniapps/pvfmm_vlist/exchange/domain.hpp"

#include <cmath>

#include "common/parallel/huge_pages.hpp"
#include "common/parallel/threads.hpp"
#include "miniapps/pvfmm_vlist/exchange/essential_tree.hpp"
#include "miniapps/pvfmm_vlist/exchange/refine.hpp"
#include "miniapps/pvfmm_vlist/kernels/green.hpp"

namespace ridgepoint::fmm {
namespace {

/// The root is fitted to the cost model's leaf size. With any other, it is as small as it can be.
Cube choose_root(const Comm& comm, const Points& points, const Method& method, const Costs& costs) {
  const Index particles = comm.sum(std::ssize(points.sources) +
                                   std::ssize(points.targets.value_or(std::span<const Point>())));
  if (const auto period = method.period) {
    return Cube::periodic(*period, comm.together([&] {
      return best_cells(*period, particles, method.leaf_size(), costs);
    }));
  }
  const auto [least, most] = bounds_of(comm, points);
  Point halves{};
  for (int axis = 0; axis < 3; ++axis) halves[axis] = most[axis] / 2 - least[axis] / 2;
  const bool is_free = method.leaf_size() == best_leaf_size(costs) && halves != Point{};
  return Cube::around(least, most, is_free ? best_boxes_across(halves, particles, costs) : 1);
}

/// Such particles follow each other on the curve.
void join_coinciding_images(std::vector<Particle>& particles, const Cube& cube) {
  const double gap = wrapping_error * std::ranges::max(cube.period());
  for (std::size_t n = 1; n < particles.size(); ++n) {
    const Particle& before = particles[n - 1];
    if (squared_length(difference(particles[n].position, before.position)) > gap * gap) continue;
    particles[n].position = before.position;
    particles[n].key = before.key;
  }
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
  if (cube.tiling().is_periodic()) join_coinciding_images(particles, cube);
  return particles;
}

std::vector<BoxRecord> leaves_by_work(const Comm& comm, const Tiling& tiling,
                                      std::vector<Particle>& particles, Index max_per_leaf,
                                      const Costs& costs, int group_size) {
  const Region region("refine");
  const Ownership ownership(comm, particles, group_size);
  std::vector<BoxRecord> leaves = balanced_leaves(comm, tiling, ownership, particles, max_per_leaf);
  if (comm.size() == 1) return leaves;
  const Region partition("partition");
  const Octree tree = essential_tree(comm, tiling, ownership, leaves);
  const Lists lists = make_lists(tree, tiling, std::llround(costs.surface_points));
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

void append(std::vector<NodeId>& all, const std::vector<std::vector<Neighbour>>& lists) {
  for (const auto& list : lists)
    std::ranges::transform(list, std::back_inserter(all), &Neighbour::node);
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

  for (int level = domain.cube.tiling().top(); level <= deepest_level; ++level) {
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

std::array<Point, 2> bounds_of(const Comm& comm, const Points& points) {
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

Domain make_domain(const Comm& comm, const Points& points, const Method& method, int group_size) {
  const Region region("tree");
  const Costs costs(method.quantity, method.order);
  const Index max_per_leaf = method.leaf_size();
  const Cube cube = choose_root(comm, points, method, costs);
  const Tiling& tiling = cube.tiling();
  std::vector<Particle> particles = sorted_particles(comm, points, cube, max_per_leaf, group_size);
  const std::vector<BoxRecord> leaves =
      leaves_by_work(comm, tiling, particles, max_per_leaf, costs, group_size);

  const Region lists_region("lists");
  const Ownership ownership(comm, particles, group_size);
  const Octree tree = essential_tree(comm, tiling, ownership, leaves);
  const BoxRoutes routes{comm, tree, ownership};
  Lists lists = make_lists(tree, tiling, std::llround(costs.surface_points));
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

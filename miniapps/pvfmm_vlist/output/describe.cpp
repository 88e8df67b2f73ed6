#include "miniapps/pvfmm_vlist/output/describe.hpp"

#include <cmath>

#include "miniapps/pvfmm_vlist/operators/surface.hpp"
#include "miniapps/pvfmm_vlist/output/chemistry.hpp"
#include "miniapps/pvfmm_vlist/solver/exact_sample.hpp"

namespace ridgepoint::fmm {

TreeFigures tree_figures(const Domain& domain) {
  const Octree& tree = domain.tree;
  TreeFigures own{.boxes = std::ranges::count_if(tree.nodes(), &Node::owned)};
  for (const NodeId id : tree.leaves()) {
    const Node& leaf = tree[id];
    own.depth = std::max<Index>(own.depth, leaf.octant.level());
    own.fullest_leaf = std::max({own.fullest_leaf, leaf.sources, leaf.targets});
    for (const Neighbour& other : domain.lists.u[id])
      own.direct_pairs += leaf.targets * tree[other.node].sources;
  }
  const Comm& comm = domain.comm;
  return {.boxes = comm.sum(own.boxes),
          .leaves = comm.sum(std::ssize(tree.leaves())),
          .depth = comm.max(own.depth),
          .fullest_leaf = comm.max(own.fullest_leaf),
          .m2l_pairs = comm.sum(domain.lists.m2l_pairs()),
          .direct_pairs = comm.sum(own.direct_pairs),
          .most_particles_a_rank = comm.max(std::ssize(domain.sources)),
          .most_boxes_a_rank = comm.max(Index{tree.size()})};
}

Description describe_input(const Config& config, const Method& method, Index sources,
                           Index targets) {
  const char* const quantity = method.quantity == Quantity::velocity ? "Stokes velocity"
                               : method.quantity == Quantity::potential
                                   ? "Laplace potential"
                                   : "Laplace potential and gradient";
  const auto* const generator = std::get_if<Generator>(&config.sources.origin);
  std::string particles = fmt::format(
      "{}{}, at most {} per leaf box", sources,
      config.targets ? fmt::format(" sources and {} targets", targets) : "", method.leaf_size());
  if (generator != nullptr && generator->distribution == Distribution::lattice)
    particles = fmt::format("none; the tree is a full octree with {} leaves", sources);
  std::string setting = config.mode == Mode::vlist ? ", V-list only" : "";
  if (const auto box = method.period)
    setting =
        fmt::format(", in a periodic box of {:g} x {:g} x {:g}", (*box)[0], (*box)[1], (*box)[2]);
  const char* const precision = !method.rounds()                ? ""
                                : !method.single_precision_sums ? "; V-list in single precision"
                                : method.vlist.single_precision
                                    ? "; single precision"
                                    : "; direct sums in single precision";
  return {{"problem", fmt::format("{}{}", quantity, setting)},
          {"particles", particles},
          {"order", fmt::format("{}, which puts {} points on the surface around each box{}",
                                method.order, surface_points(method.order), precision)}};
}

void add_tree(const TreeFigures& tree, Outcome& outcome) {
  outcome.description.insert(
      outcome.description.end(),
      {{"tree", fmt::format("{} boxes, {} leaves, depth {}", tree.boxes, tree.leaves, tree.depth)},
       {"interactions",
        fmt::format("{} multipole-to-local (M2L) box pairs, {} direct particle pairs",
                    tree.m2l_pairs, tree.direct_pairs)}});
  outcome.results.insert(outcome.results.end(),
                         {{"boxes", tree.boxes},
                          {"leaves", tree.leaves},
                          {"depth", tree.depth},
                          {"m2l_pairs", tree.m2l_pairs},
                          {"direct_pairs", tree.direct_pairs},
                          {"most_particles_a_rank", tree.most_particles_a_rank},
                          {"most_boxes_a_rank", tree.most_boxes_a_rank}});
}

void add_energy(const Problem& problem, std::span<const double> fields, Outcome& outcome) {
  const Quantity quantity = problem.config.method.quantity;
  const int components = density_components(quantity);
  long double sum = 0;
  for (std::size_t n = 0; n < problem.sources.densities.size(); ++n) {
    sum += problem.sources.densities[n] *
           fields[n / components * field_components(quantity) + n % components];
  }
  const double energy = problem.comm.sum(static_cast<double>(sum)) / 2;
  outcome.results.emplace_back("energy", energy);
  std::string text = fmt::format("{:.12g}", energy);
  if (problem.sources.is_molecule) {
    outcome.results.emplace_back("energy_kcal_per_mol", energy * chemistry::kcal_per_mol);
    outcome.results.emplace_back("energy_kj_per_mol", energy * chemistry::kj_per_mol);
    text += fmt::format(", which in a vacuum is {:.9g} kcal/mol or {:.9g} kJ/mol",
                        energy * chemistry::kcal_per_mol, energy * chemistry::kj_per_mol);
  }
  outcome.description.emplace_back("energy", text);
}

void add_background(const Problem& problem, Outcome& outcome) {
  const int components = density_components(problem.config.method.quantity);
  const Point net = net_density(problem.comm, problem.sources.densities, components);
  const double size = std::hypot(net[0], net[1], net[2]);
  const bool stokes = components == 3;
  outcome.results.emplace_back(stokes ? "net_force" : "net_charge", stokes ? size : net[0]);
  if (size <= 1e-12 * norm(problem.comm, problem.sources.densities)) return;  // round-off
  outcome.description.emplace_back(
      "background",
      stokes ? fmt::format("the net force ({:.6g}, {:.6g}, {:.6g}) is balanced by a uniform "
                           "background, a gradient of the pressure",
                           net[0], net[1], net[2])
             : fmt::format("the net charge of {:.6g} is balanced by a uniform background", net[0]));
}

}  // namespace ridgepoint::fmm

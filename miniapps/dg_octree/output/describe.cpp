#include "miniapps/dg_octree/output/describe.hpp"

#include <fmt/ranges.h>

#include "common/base/text.hpp"
#include "miniapps/dg_octree/setup/solutions.hpp"

namespace ridgepoint::dg {
namespace {

/// The layers, the fluids and the clusters, where there are any.
void add_blocks(const Simulation& simulation, Outcome& outcome) {
  const Problem& problem = simulation.solver().problem();
  const Mesh& mesh = simulation.solver().mesh();
  const auto in_layer = [&](const Octant& box) { return problem.trees.layer_axes(box.tree) != 0; };
  const Index layers = problem.comm.sum(std::ranges::count_if(mesh.elements, in_layer));
  const Index fluids = problem.comm.sum(std::ranges::count_if(mesh.roles, &Role::is_fluid));
  std::vector<Index> of_cluster(mesh.clusters);
  for (const Role& role : mesh.roles) ++of_cluster[role.cluster];
  problem.comm.reduce_in_place(std::span(of_cluster), MPI_SUM);
  const double gain = ideal_gain(problem, mesh);
  outcome.results.insert(outcome.results.end(), {{"layer_elements", layers},
                                                 {"fluid_elements", fluids},
                                                 {"clusters", Index{mesh.clusters}},
                                                 {"ideal_local_gain", gain}});
  if (fluids > 0) outcome.description.emplace_back("fluid", format_count(fluids, "element"));
  if (layers > 0) {
    outcome.description.emplace_back(
        "layers",
        fmt::format("{} of the elements are in {}perfectly matched layers outside the domain",
                    layers, problem.absorption.multiaxial > 0 ? "multiaxial " : ""));
  }
  if (mesh.clusters == 1) return;
  outcome.description.emplace_back("local steps",
                                   fmt::format("clusters of {} elements, each with twice the step "
                                               "of the one before; they save {:.0f} % of the work",
                                               fmt::join(of_cluster, ", "), 100 * (1 - 1 / gain)));
}

}  // namespace

std::string describe_problem(const Problem& problem) {
  return fmt::format("{} equation, polynomial degree {}, on {}", name_of(problem.config.equation),
                     problem.config.degree,
                     format_count(problem.trees.count_in_domain(), "octree"));
}

std::string describe_time(const TimeAxis& axis) {
  return fmt::format("{} of {:.4g} s, ending at {:.4g} s (the default time step is {:.4g} s)",
                     format_count(axis.steps, "step"), axis.dt,
                     static_cast<double>(axis.steps) * axis.dt, axis.stable_dt);
}

void add_mesh(const Simulation& simulation, Outcome& outcome) {
  const Problem& problem = simulation.solver().problem();
  const Comm& comm = problem.comm;
  const Mesh& mesh = simulation.solver().mesh();
  Extent extent = simulation.solver().discretisation().extent();
  comm.reduce_in_place(std::span<Index>(extent.kinds), MPI_SUM);
  const Index coarse_faces =
      comm.sum(std::ranges::count(mesh.across, Across::Kind::finer, &Across::kind));
  const Index total = simulation.elements();
  const double hanging =
      5.0 * static_cast<double>(coarse_faces) / static_cast<double>(faces * total);
  Index finest = 0;
  for (const Octant& element : mesh.elements) finest = std::max<Index>(finest, element.level);
  finest = comm.max(finest);
  const Index nodes = total * problem.basis.nodes();
  outcome.results.insert(
      outcome.results.end(),
      {{"trees", problem.trees.count_in_domain()},
       {"elements", total},
       {"nodes", nodes},
       {"finest_level", finest},
       {"hanging_share", hanging},
       {"volume", comm.sum(extent.volume)},
       {"forest_checksum", fmt::format("{:#010x}", simulation.forest().checksum())}});
  outcome.description.emplace_back("problem", describe_problem(problem));
  outcome.description.emplace_back(
      "elements", fmt::format("{} ({} Cartesian, {} affine, {} curved), {} to {} per rank", total,
                              extent.kinds[0], extent.kinds[1], extent.kinds[2],
                              comm.min(mesh.size()), comm.max(mesh.size())));
  outcome.description.emplace_back(
      "mesh",
      fmt::format("{} nodes, max refinement level {}; {:.0f} % of the faces are hanging faces",
                  nodes, finest, 100 * hanging));
  add_blocks(simulation, outcome);
}

void add_state(const Simulation& simulation, Outcome& outcome) {
  const Solver& solver = simulation.solver();
  const Config& config = solver.problem().config;
  const EnergyBudget& budget = simulation.budget();
  const std::string sum = format_hash(checksum(solver));
  outcome.results.insert(outcome.results.end(), {{"steps", simulation.step()},
                                                 {"dt", simulation.axis().dt},
                                                 {"time", simulation.time()},
                                                 {"energy_initial", budget.initial},
                                                 {"energy_final", budget.last},
                                                 {"energy_largest_rise", budget.largest_rise},
                                                 {"mass_initial", simulation.initial_mass()},
                                                 {"mass_final", integrals(solver).mass},
                                                 {"fingerprint", fingerprint(solver)},
                                                 {"checksum", sum}});
  // Far above round-off, since the most energy that there has been may have gone unseen.
  constexpr double tolerance = 1e-8;
  outcome.answer = {{"energy_final", tolerance * budget.most},
                    {"fingerprint", tolerance * std::sqrt(budget.most)}};
  outcome.description.emplace_back("time", describe_time(simulation.axis()));
  outcome.description.emplace_back("energy", fmt::format("{:.10g} at the start, {:.10g} at the end",
                                                         budget.initial, budget.last));
  if (has_exact_solution(config)) {
    const Errors found = errors(solver, simulation.time());
    outcome.results.insert(outcome.results.end(),
                           {{"max_error", found.largest}, {"l2_error", found.l2}});
    outcome.description.emplace_back(
        "error",
        fmt::format("max {:.3g}, and {:.3g} in the energy norm, against the exact solution",
                    found.largest, found.l2));
    outcome.checks.push_back(check_errors(config, found, simulation.step()));
  }
  outcome.description.emplace_back("checksum", sum);
}

}  // namespace ridgepoint::dg

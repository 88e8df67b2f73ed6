#include "miniapps/dg_octree/verify.hpp"

#include <numeric>

#include "common/base/hash.hpp"
#include "common/base/largest.hpp"
#include "common/parallel/loops.hpp"
#include "miniapps/dg_octree/setup/solutions.hpp"
#include "miniapps/dg_octree/simulation.hpp"

namespace ridgepoint::dg {
namespace {

/// `unknowns(node)` gives those of the element's own equation.
template <class Get>
KOKKOS_INLINE_FUNCTION Integrals of_element(const ElementValues& state, const double* weights,
                                            Index element, Get unknowns) {
  const int first = state.is_fluid(element) ? 1 : 0;  // for rho vx
  Integrals sums{};
  for (Index node = 0; node < state.nodes; ++node) {
    const Unknowns q = unknowns(node);
    const Point masses = state.inverse_masses(element, node);
    const double weight = weights[node];
    sums.energy += weight * energy_norm(state.seats[element].equation, q.data(), masses.data()) / 2;
    sums.mass += weight * q[first] / masses[first];
  }
  return state.is_layer(element) ? Integrals{0, sums.energy, 0} : sums;
}

std::vector<Integrals> of_each_element(const Solver& solver) {
  const ElementValues state = solver.state();
  const double* const weights = solver.device_weights();
  const auto each = device_view<Integrals>("integrals", solver.mesh().size());
  parallel_range(
      "integrals", std::ssize(each), KOKKOS_LAMBDA(Index e) {
        each(e) = of_element(state, weights, e, [&](Index node) { return state.own(e, node); });
      });
  return copy_to_vector(each);
}

/// Twice the energy of the difference between an element's state and `other(node)`.
template <class Other>
double squared_distance(const Basis& basis, const ElementValues& state, Index e, Other other) {
  const Integrals sums = of_element(state, basis.node_weights.data(), e, [&](Index node) {
    Unknowns q = state.own(e, node);
    std::ranges::transform(q, other(node), q.begin(), std::minus());
    return q;
  });
  return 2 * (sums.energy + sums.in_layers);
}

template <class Item>
double total(const Comm& comm, const std::vector<Item>& items, double Item::* member) {
  long double sum = 0;
  for (const Item& item : items) sum += item.*member;
  return comm.sum(static_cast<double>(sum));
}

}  // namespace

Integrals integrals(const Solver& solver) {
  const std::vector<Integrals> each = of_each_element(solver);
  const Comm& comm = solver.problem().comm;
  return {total(comm, each, &Integrals::energy), total(comm, each, &Integrals::in_layers),
          total(comm, each, &Integrals::mass)};
}

Errors errors(const Solver& solver, double time) {
  const Problem& problem = solver.problem();
  const ElementValues state = solver.state_on_host();
  std::vector<Errors> each(solver.mesh().size());
  for_each_with<Solution>(problem, std::ssize(each), [&](Index e, const Solution& solution) {
    std::vector<Unknowns> exact = solution.in(solver.mesh().elements[e], time);
    for (Index node = 0; node < state.nodes; ++node) {
      if (state.is_fluid(e)) exact[node] = as_fluid(exact[node]);
      const Unknowns found = state.own(e, node);
      for (int c = 0; c < state.sizes(e).unknowns; ++c) {
        each[e].scale = std::max(each[e].scale, std::abs(exact[node][c]));
        each[e].largest = max_abs(each[e].largest, exact[node][c] - found[c]);
      }
    }
    each[e].l2 = squared_distance(problem.basis, state, e, [&](Index node) { return exact[node]; });
  });
  Errors own{};
  for (const Errors& element : each)
    own = {max_abs(own.largest, element.largest), 0, max_abs(own.scale, element.scale)};
  return {problem.comm.max(own.largest), std::sqrt(total(problem.comm, each, &Errors::l2)),
          problem.comm.max(own.scale)};
}

std::uint64_t checksum(const Solver& solver) {
  const Problem& problem = solver.problem();
  const ElementValues state = solver.state_on_host();
  const TableRows rows = table_rows(problem.comm, solver.mesh());
  std::uint64_t sum = 0;
  for (std::size_t row = 0; row < rows.numbers.size(); ++row) {
    Index place = rows.numbers[row] * problem.basis.nodes() * problem.sizes.unknowns;
    for (const double value : state[rows.elements[row]]) sum += checksum_term(place++, value);
  }
  return problem.comm.sum(sum);
}

double fingerprint(const Solver& solver) {
  const std::vector<Integrals> each = of_each_element(solver);
  const TableRows rows = table_rows(solver.problem().comm, solver.mesh());
  double sum = 0;
  for (std::size_t row = 0; row < rows.numbers.size(); ++row)
    sum += fingerprint_term(rows.numbers[row], std::sqrt(each[rows.elements[row]].energy));
  return solver.problem().comm.sum(sum);
}

std::uint64_t medium_checksum(const Solver& solver) {
  const ElementValues seats = solver.discretisation().on_host(nullptr);
  const TableRows rows = table_rows(solver.problem().comm, solver.mesh());
  std::uint64_t sum = 0;
  for (std::size_t row = 0; row < rows.numbers.size(); ++row) {
    Index place = 3 * seats.nodes * rows.numbers[row];
    for (Index node = 0; node < seats.nodes; ++node) {
      // As floats, so that another machine's round-off is nearly always the same medium.
      for (const double mass : seats.inverse_masses(rows.elements[row], node))
        sum += checksum_term(place++, static_cast<float>(mass));
    }
  }
  return solver.problem().comm.sum(sum);
}

double difference(const Solver& solver, const Solver& reference, double energy) {
  const Comm& comm = solver.problem().comm;
  if (comm.any(solver.mesh().elements != reference.mesh().elements)) return INFINITY;
  const ElementValues found = solver.state_on_host();
  const ElementValues expected = reference.state_on_host();
  double sum = 0;
  for (Index e = 0; e < solver.mesh().size(); ++e)
    sum += squared_distance(solver.problem().basis, found, e,
                            [&](Index node) { return expected.own(e, node); }) /
           2;
  sum = comm.sum(sum);
  return sum == 0 ? 0 : std::sqrt(sum / energy);
}

Check check_errors(const Config& config, const Errors& found, Index steps) {
  if (config.start != Start::free_stream)
    return {"bounded_error", found.largest, 10 * std::max(found.scale, 1.0)};
  // Round-off in stress is that in velocity times the impedance, and it adds up.
  const double impedance = config.materials[0].density.value * config.materials[0].speed.value;
  return {
      "stays_constant", found.largest,
      1e-11 * std::max(impedance, 1 / impedance) * std::max(static_cast<double>(steps) / 100, 1.0)};
}

/// In a layer, the fields trade a little energy with its memory, which is not counted. So there a
/// rise is measured from the lowest energy so far, and against the highest.
void EnergyBudget::check_health(const Solver& solver) {
  // Twice the supply, as a margin for what the stages make of it.
  const double supply = 2 * solver.problem().comm.sum(std::exchange(supplied, 0));
  const double limit = supply == 0 ? allowed : std::pow(std::sqrt(2 * allowed) + supply, 2) / 2;
  rebase(solver);
  most = std::max({most, initial, last});
  if (allowed <= limit) return;
  if (!solver.problem().trees.has_layers()) {
    largest_rise = max_abs(largest_rise, allowed / limit - 1);
  } else {
    largest_rise =
        max_abs(largest_rise, (std::exchange(allowed, limit) - limit) / std::max(most, limit));
  }
}

void EnergyBudget::rebase(const Solver& solver) {
  const Integrals now = integrals(solver);
  last = now.energy;
  allowed = now.energy + now.in_layers;
}

std::vector<Check> EnergyBudget::checks(const Solver& solver) const {
  const auto is_open = [](const Cluster& cluster) { return !cluster.exact_faces.empty(); };
  const Problem& problem = solver.problem();
  std::vector<Check> list{{"finite", std::isfinite(last) ? 0.0 : 1.0, 0}};
  if (!problem.comm.any(std::ranges::any_of(solver.discretisation().clusters(), is_open)))
    list.push_back({"energy_growth", largest_rise, problem.trees.has_layers() ? 1e-2 : 1e-9});
  return list;
}

Check against_reference(const Simulation& simulation) {
  const Region region("verify");
  Simulation reference(simulation.solver().problem(), find_variant("reference"));
  double most_energy = reference.budget().initial;
  while (reference.step() < simulation.step()) {
    reference.advance();
    most_energy = std::max(most_energy, integrals(reference.solver()).energy);
  }
  return {"matches_reference", difference(simulation.solver(), reference.solver(), most_energy),
          1e-12 * std::sqrt(static_cast<double>(simulation.step() + 1))};
}

}  // namespace ridgepoint::dg

#include "miniapps/dg_octree/verify.hpp"

#include <numeric>

#include "common/base/hash.hpp"
#include "common/base/largest.hpp"
#include "common/parallel/loops.hpp"
#include "miniapps/dg_octree/setup/solutions.hpp"

namespace ridgepoint::dg {
namespace {

/// Of `values`, which is [node][unknown].
template <class Values>
KOKKOS_INLINE_FUNCTION Integrals of_element(const Operator& op, Index element,
                                            const Values& values) {
  const Sizes sizes = sizes_of(op.equation);
  const Index n = op.n;
  Integrals sums{};
  for (Index node = 0; node < op.nodes(); ++node) {
    Unknowns q{};
    for (int c = 0; c < sizes.unknowns; ++c) q[c] = values[node * sizes.unknowns + c];
    const Point masses = op.inverse_masses(element, node);
    const double weight =
        op.weights[node % n] * op.weights[node / n % n] * op.weights[node / (n * n)];
    sums.energy += weight * energy_norm(op.equation, q.data(), masses.data()) / 2;
    sums.mass += weight * q[0] / masses[0];
  }
  return sums;
}

std::vector<Integrals> of_each_element(const Solver& solver) {
  const Operator op = solver.discretisation().device_op();
  const ElementValues state = solver.state();
  const auto each = device_view<Integrals>("integrals", solver.mesh().size());
  parallel_range(
      "integrals", std::ssize(each),
      KOKKOS_LAMBDA(Index e) { each(e) = of_element(op, e, state[e]); });
  return copy_to_vector(each);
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
  return {total(comm, each, &Integrals::energy), total(comm, each, &Integrals::mass)};
}

Errors errors(const Solver& solver, double time) {
  const Problem& problem = solver.problem();
  const ElementValues state = solver.state_on_host();
  std::vector<Errors> each(solver.mesh().size());
  for_each_with<Solution>(problem, std::ssize(each), [&](Index e, const Solution& solution) {
    std::vector<double> values(problem.element_size());
    solution.in(solver.mesh().elements[e], time, values);
    for (Index n = 0; n < std::ssize(values); ++n) {
      each[e].scale = std::max(each[e].scale, std::abs(values[n]));
      values[n] -= state[e][n];
      each[e].largest = at_least(each[e].largest, values[n]);
    }
    each[e].l2 = 2 * of_element(solver.discretisation().op(), e, values.data()).energy;
  });
  Errors own{};
  for (const Errors& element : each)
    own = {at_least(own.largest, element.largest), 0, at_least(own.scale, element.scale)};
  return {problem.comm.max(own.largest), std::sqrt(total(problem.comm, each, &Errors::l2)),
          problem.comm.max(own.scale)};
}

std::uint64_t checksum(const Solver& solver) {
  std::uint64_t sum = 0;
  const ElementValues state = solver.state_on_host();
  Index place = solver.mesh().first * solver.problem().element_size();
  for (Index element = 0; element < solver.mesh().size(); ++element) {
    for (const double value : state[element]) sum += checksum_term(place++, value);
  }
  return solver.problem().comm.sum(sum);
}

double fingerprint(const Solver& solver) {
  std::vector<double> terms;
  for (const Integrals& element : of_each_element(solver))
    terms.push_back(
        fingerprint_term(solver.mesh().first + std::ssize(terms), std::sqrt(element.energy)));
  return solver.problem().comm.sum(std::reduce(terms.begin(), terms.end()));
}

std::uint64_t medium_checksum(const Solver& solver) {
  const Index nodes = solver.problem().basis.nodes();
  std::uint64_t sum = 0;
  Index place = 3 * nodes * solver.mesh().first;
  for (Index node = 0; node < solver.mesh().size() * nodes; ++node) {
    // As floats, so that another machine's round-off is nearly always the same medium.
    for (const double mass :
         solver.discretisation().op().inverse_masses(node / nodes, node % nodes))
      sum += checksum_term(place++, static_cast<float>(mass));
  }
  return solver.problem().comm.sum(sum);
}

double difference(const Solver& solver, const Solver& reference, double energy) {
  const Comm& comm = solver.problem().comm;
  if (comm.any(solver.mesh().elements != reference.mesh().elements)) return INFINITY;
  const ElementValues found = solver.state_on_host();
  const ElementValues expected = reference.state_on_host();
  double sum = 0;
  std::vector<double> values(solver.problem().element_size());
  for (Index e = 0; e < solver.mesh().size(); ++e) {
    for (Index n = 0; n < std::ssize(values); ++n) values[n] = found[e][n] - expected[e][n];
    sum += of_element(solver.discretisation().op(), e, values.data()).energy;
  }
  sum = comm.sum(sum);
  return sum == 0 ? 0 : std::sqrt(sum / energy);
}

Check check_errors(const Config& config, const Errors& found, Index steps) {
  if (config.start != Start::free_stream)
    return {"bounded_error", found.largest, 10 * std::max(found.scale, 1.0)};
  // Round-off in stress is that in velocity times the impedance, and it adds up.
  const double impedance = config.material.density.value * config.material.speed.value;
  return {
      "stays_constant", found.largest,
      1e-11 * std::max(impedance, 1 / impedance) * std::max(static_cast<double>(steps) / 100, 1.0)};
}

void EnergyBudget::check_health(const Solver& solver) {
  // Twice the supply, as a margin for what the stages make of it.
  const double supply = 2 * solver.problem().comm.sum(std::exchange(supplied, 0));
  const double allowed = supply == 0 ? last : std::pow(std::sqrt(2 * last) + supply, 2) / 2;
  rebase(solver);
  most = std::max({most, initial, last});
  if (!(last <= allowed)) largest_rise = at_least(largest_rise, last / allowed - 1);
}

std::vector<Check> EnergyBudget::checks(const Solver& solver) const {
  const bool open = solver.problem().comm.any(!solver.discretisation().exact_faces().empty());
  std::vector<Check> list{{"finite", std::isfinite(last) ? 0.0 : 1.0, 0}};
  if (!open) list.push_back({"energy_growth", largest_rise, 1e-9});
  return list;
}

}  // namespace ridgepoint::dg

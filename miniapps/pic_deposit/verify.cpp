#include "miniapps/pic_deposit/verify.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "common/base/largest.hpp"

namespace ridgepoint::pic {
namespace {

template <class T>
constexpr double round_off = std::numeric_limits<T>::epsilon();

/// Identical particles round alike in every step, so errors may add up in step with the steps.
template <class T>
double gauss_limit(const Simulation<T>& simulation) {
  const Problem& problem = simulation.solver.problem();
  const Config& config = problem.config;
  const auto depths = spectral_guards(config, problem.partition.ranks);
  const double cut = config.spectral && !std::ranges::all_of(depths, &Depth::whole)
                         ? config.spectral->accuracy
                         : 0;
  const double crowd = config.particles_in_a_cell();
  const auto steps = static_cast<double>(simulation.step());
  return (round_off<T> * (50 + crowd + 4 * steps) + cut * (1 + steps)) *
         std::max(simulation.baseline.largest_term / simulation.baseline.density, 1.0);
}

/// What the round-off of E is in proportion to. Yee's solver sees only the differences of B.
template <class T>
double largest_field(const Solver<T>& solver) {
  const Grid<T> fields = solver.fields().grid();
  const bool spectral = solver.problem().config.spectral.has_value();
  const Partials<1> step = largest_over<1>(
      "differences", solver.nodes(), KOKKOS_LAMBDA(const Index3& at, Partials<1>& most) {
        for (int axis = 0; axis < 3; ++axis) {
          Index3 behind = at;
          --behind[axis];
          for (int c = 3; c < field_components; ++c)
            most[0] = max_abs(most[0], double{fields[at][c]} - fields[behind][c]);
        }
      });
  return std::max(step[0], largest(solver, fields, spectral ? field_components : 3));
}

/// Sums over the particles that change if one of them is misplaced or mispushed, but do not depend
/// on their order. Each is followed by the same sum of sizes.
template <class T>
std::vector<double> moments(const Solver<T>& solver) {
  const Partition& partition = solver.problem().partition;
  const Index3& cells = partition.ranks.points;
  constexpr int terms_an_axis = 6;
  std::vector<double> sums(3 * terms_an_axis);
  solver.for_each_particle([&](const Tile<T>& tile, Index n) {
    const Migrant<T> migrant = tile.as_migrant(partition, n);
    const Particle<T> particle = migrant.particle();
    const double weight = std::abs(particle.charge);
    const double speed =
        std::hypot(particle.momentum[0], particle.momentum[1], particle.momentum[2]);
    for (int a = 0; a < 3; ++a) {
      const double wave = std::sin(
          1 + 2 * std::numbers::pi * (migrant.cell[a] + double{particle.offset[a]}) / cells[a]);
      const std::array terms{
          wave, 1.0, double{particle.momentum[a]}, speed, wave * particle.momentum[a], speed};
      for (int t = 0; t < terms_an_axis; ++t) sums[terms_an_axis * a + t] += weight * terms[t];
    }
  });
  solver.problem().comm.reduce_in_place(std::span(sums), MPI_SUM);
  return sums;
}

template <class T>
void insert_copies(const Solver<T>& from, Solver<T>& to) {
  std::vector<Migrant<T>> copies;
  copies.reserve(from.particle_count());
  from.for_each_particle([&](const Tile<T>& tile, Index n) {
    copies.push_back(tile.as_migrant(from.problem().partition, n));
  });
  to.insert(copies);
}

template <class T>
double largest_difference(const Solver<T>& solver, const Grid<T>& a, const Grid<T>& b) {
  double most = 0;
  for_each_point(solver.nodes(), [&](const Index3& at) {
    for (int c = 0; c < a.width; ++c) most = max_abs(most, double{a[at][c]} - b[at][c]);
  });
  return solver.problem().comm.max(most);
}

/// Like sums_over(), for the nodes that lie in the box, and for all ranks.
template <std::size_t count, class T, class Term>
Partials<count> sums_inside(const char* label, const Solver<T>& solver, const Term& term) {
  Partials<count> sums{};
  for (const Box& piece : solver.nodes_inside())
    std::ranges::transform(sums, sums_over<count>(label, piece, term), sums.begin(), std::plus{});
  solver.problem().comm.reduce_in_place(std::span<double>(sums), MPI_SUM);
  return sums;
}

/// The largest difference between div E - rho and its background. Raises the baseline's largest
/// term to the size of what cancels in it.
template <class T>
double gauss_imbalance(Solver<T>& solver, Baseline& baseline) {
  const Comm& comm = solver.problem().comm;
  const DeviceView<double> divergence = solver.fields().divergence();
  const DeviceView<double> density = solver.charge_density();
  const DeviceView<double> background = solver.fields().background().device;
  const Box nodes = solver.nodes();
  Partials<2> found{};
  for (const Box& piece : solver.nodes_inside()) {
    const Partials<2> part = largest_over<2>(
        "gauss", piece, KOKKOS_LAMBDA(const Index3& at, Partials<2>& most) {
          const Index n = nodes.offset(at);
          most[0] = max_abs(most[0], density(n));
          most[1] = max_abs(most[1], divergence(n) - density(n) - background(n));
        });
    found = {std::max(found[0], part[0]), std::max(found[1], part[1])};
  }
  baseline.largest_term = std::max({baseline.largest_term, field_term(solver), comm.max(found[0])});
  return comm.max(found[1]);
}

/// Yee's solver conserves the product of B half a step before and after, and not the square of
/// their mean. This is the difference, in J. For short waves it is a large part of the energy.
template <class T>
double leapfrog_excess(const Solver<T>& solver) {
  const Config& config = solver.problem().config;
  if (config.spectral) return 0;
  const Point courant = config.courant();
  const Grid<T> fields = solver.fields().grid();
  const Partials<1> total = sums_inside<1>(
      "excess", solver, KOKKOS_LAMBDA(const Index3& at, Partials<1>& sum) {
        const auto slope = [&](int component, int axis) {
          Index3 next = at;
          ++next[axis];
          return courant[axis] * (double{fields[next][component]} - fields[at][component]);
        };
        for (int a = 0; a < 3; ++a) {
          const double half_step =
              (slope((a + 2) % 3, (a + 1) % 3) - slope((a + 1) % 3, (a + 2) % 3)) / 2;
          sum[0] += half_step * half_step;
        }
      });
  return permittivity * config.cell_volume() / 2 * total[0];
}

/// J, in the mean of B, which takes no part.
template <class T>
double uniform_field_energy(const Solver<T>& solver) {
  const Config& config = solver.problem().config;
  const Grid<T> fields = solver.fields().grid();
  const Point sum = sums_inside<3>(
      "mean_field", solver, KOKKOS_LAMBDA(const Index3& at, Partials<3>& sums) {
        for (int a = 0; a < 3; ++a) sums[a] += fields[at][3 + a];
      });
  return permittivity * config.cell_volume() / 2 * std::pow(std::hypot(sum[0], sum[1], sum[2]), 2) /
         static_cast<double>(box_of(config.cells).size());
}

/// To the sums of m u, and of m.
template <class T>
KOKKOS_INLINE_FUNCTION void add_momentum(const Particle<T>& particle, double mass_per_charge,
                                         Partials<4>& sums) {
  const double mass = particle.charge * mass_per_charge;
  for (int a = 0; a < 3; ++a) sums[a] += mass * particle.momentum[a];
  sums[3] += mass;
}

template <class T>
Partials<4> total_momentum(const Solver<T>& solver, const std::vector<double>& mass_per_charge) {
  if (solver.mobile().on_device() != nullptr) {
    const Particles<T> store = *solver.mobile().on_device();
    const DeviceView<double> ratios = copy_to_device("masses", mass_per_charge);
    return sums_over<4>(
        "momentum", store.count, KOKKOS_LAMBDA(Index n, Partials<4> & sums) {
          if (store.species(n) != departed)
            add_momentum(store.particles(n), ratios(store.species(n)), sums);
        });
  }
  Partials<4> sums{};
  for (const Tile<T>& tile : solver.mobile().on_host().tiles()) {
    for (Index n = 0; n < tile.size(); ++n) {
      if (tile.species[n] != departed)
        add_momentum(tile.particles[n], mass_per_charge[tile.species[n]], sums);
    }
  }
  return sums;
}

/// J, in the motion of the particles' centre of mass.
template <class T>
double drift_energy(const Solver<T>& solver) {
  const Config& config = solver.problem().config;
  std::vector<double> mass_per_charge;
  mass_per_charge.reserve(config.species.size());
  for (const Species& kind : config.species)
    mass_per_charge.push_back(kind.immobile ? 0 : kind.mass / config.unit_charge(kind));
  Partials<4> sums = total_momentum(solver, mass_per_charge);
  solver.problem().comm.reduce_in_place(std::span<double>(sums), MPI_SUM);
  if (sums[3] == 0) return 0;
  const double u = std::hypot(sums[0], sums[1], sums[2]) / sums[3];
  return sums[3] * light_speed * light_speed * u * u / (1 + std::hypot(1, u));
}

/// Any growth beyond what has entered and left is the grid's heating or an instability. It is held
/// against the energy that takes part: a uniform B or a common drift would hide any amount of it.
template <class T>
Check check_energy(const Simulation<T>& simulation, const Energies& now) {
  const Solver<T>& solver = simulation.solver;
  const Config& config = solver.problem().config;
  const double initial = simulation.log.rows.front().energies.total();
  const double constant = uniform_field_energy(solver);
  const double variable =
      std::max(initial - constant, 0.0) + std::max(now.entered, 0.0) + std::max(-now.left, 0.0);
  // Leapfrog makes an oscillation's energy swing by (omega dt)^2 / 4 either way.
  const double swing = std::min(std::pow(config.plasma_phase, 2) / 2, 1.0) * variable;
  const double gain =
      now.total() - leapfrog_excess(solver) - (initial + now.entered - now.left) - swing;

  const double error = round_off<T> + (config.spectral ? config.spectral->accuracy : 0);
  const double volume = config.size[0] * config.size[1] * config.size[2];
  const double noise =
      permittivity / 2 * std::pow(noise_field(simulation), 2) * volume +
      std::min(10 * error * static_cast<double>(100 + simulation.step()), 1.0) * constant;
  // A cold beam has no other energy than its drift, so a hundredth of that always counts.
  const double scale = std::max({variable - drift_energy(solver), variable / 100, noise});
  return {"energy_growth", gain > 0 ? gain / scale : 0, config.energy_tolerance};
}

}  // namespace

double shortest_cell(const Config& config) {
  double cell = std::ranges::max(config.spacing());
  for (int axis = 0; axis < 3; ++axis) {
    if (config.cells[axis] > 1) cell = std::min(cell, config.spacing()[axis]);
  }
  return cell;
}

template <class T>
double field_term(const Solver<T>& solver) {
  return solver.problem().comm.max(largest_field(solver)) / shortest_cell(solver.problem().config);
}

template <class T>
std::vector<Check> check_state(Simulation<T>& simulation) {
  const Region region("check");
  Solver<T>& solver = simulation.solver;
  Baseline& baseline = simulation.baseline;
  const Comm& comm = solver.problem().comm;
  const Energies energy = energies(solver);
  const bool finite = std::isfinite(energy.total());
  const Ledger ledger = solver.ledger();
  const Index lost = std::abs(
      baseline.particles + static_cast<Index>(ledger.particles_entered - ledger.particles_erased) -
      comm.sum(solver.particle_count()));
  std::vector<Check> checks{{"finite", finite ? 0.0 : 1.0, 0},
                            {"particle_count", static_cast<double>(lost), 0}};
  if (!finite) return checks;

  checks.push_back(check_energy(simulation, energy));
  baseline.gauss_residual =
      std::max(baseline.gauss_residual, gauss_imbalance(solver, baseline) / baseline.density);
  if (solver.problem().config.deposit == Deposit::esirkepov)
    checks.push_back({"gauss_law", baseline.gauss_residual, gauss_limit(simulation)});
  return checks;
}

template <class T>
Check against_reference(Solver<T>& solver, const Baseline& baseline) {
  const Region region("verify");
  const Problem problem(solver.problem().comm, solver.problem().config, find_variant("reference"));
  Solver<T> reference(problem);
  std::copy_n(solver.fields().on_host().values, problem.partition.lattice.size * field_width,
              reference.fields().on_host().values);
  reference.fields().put();
  reference.resume(solver.steps_taken(), {});
  insert_copies(solver, reference);
  double density = baseline.density;
  double charge_error = 0;
  const std::vector<double> charge = copy_to_vector(solver.charge_density());
  const std::vector<double> expected_charge = copy_to_vector(reference.charge_density());
  for (std::size_t n = 0; n < charge.size(); ++n) {
    density = max_abs(density, expected_charge[n]);
    charge_error = max_abs(charge_error, charge[n] - expected_charge[n]);
  }
  density = problem.comm.max(density);
  solver.step();
  reference.step();

  // A flow is a difference of positions, which are rounded to a share of a cell however slow they
  // are.
  double error = std::max(problem.comm.max(charge_error),
                          largest_difference(solver, solver.fields().sources_on_host(),
                                             reference.fields().sources_on_host())) /
                 density;
  const std::vector<double> found = moments(solver);
  const std::vector<double> expected = moments(reference);
  for (std::size_t n = 0; n < found.size(); n += 2) {
    if (expected[n + 1] != 0) error = max_abs(error, (found[n] - expected[n]) / expected[n + 1]);
  }
  const Index summed = problem.comm.sum(solver.particle_count());
  const double summing = round_off<double> * std::sqrt(static_cast<double>(summed));
  return {"matches_reference", error,
          round_off<T> * (100 + problem.config.particles_in_a_cell()) + 10 * summing};
}

template double field_term(const Solver<float>&);
template double field_term(const Solver<double>&);
template std::vector<Check> check_state(Simulation<float>&);
template std::vector<Check> check_state(Simulation<double>&);
template Check against_reference(Solver<float>&, const Baseline&);
template Check against_reference(Solver<double>&, const Baseline&);

}  // namespace ridgepoint::pic

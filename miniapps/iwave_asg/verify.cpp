#include "miniapps/iwave_asg/verify.hpp"

#include <cmath>
#include <limits>

#include "common/base/hash.hpp"

namespace ridgepoint::iwave {
namespace {

/// Pressure and velocity are half a step apart, so their plain energy swings about the conserved
/// one: by up to (1 + cfl) / (1 - cfl) for the shortest waves. An instability passes any factor.
constexpr double tolerated_growth = 1e4;

struct Deviation {
  double difference = 0;
  double size = 0;

  void include(double value, double expected) {
    const double gap = std::abs(value - expected);
    difference =
        std::isnan(gap) ? std::numeric_limits<double>::infinity() : std::max(difference, gap);
    size = std::max(size, std::abs(expected));
  }

  [[nodiscard]] double relative(const Comm& comm) const {
    const double largest = comm.max(difference);
    const double scale = comm.max(size);
    return largest == 0 || std::isinf(largest) ? largest : largest / scale;
  }
};

}  // namespace

template <class Real>
double energy(const Problem& problem, const Wavefield<Real>& w) {
  const double sum = sum_over_points(
      "energy", box_of(w.points), KOKKOS_LAMBDA(Index i, Index j, Index k) {
        const double p = w.pressure(i, j, k);
        const double vx = w.velocity[0](i, j, k);
        const double vy = w.velocity[1](i, j, k);
        const double vz = w.velocity[2](i, j, k);
        const double b = w.buoyancy(i, j, k);
        return p * p / (2 * w.bulk_modulus(i, j, k)) + vx * vx / (b + w.buoyancy(i + 1, j, k)) +
               vy * vy / (b + w.buoyancy(i, j + 1, k)) + vz * vz / (b + w.buoyancy(i, j, k + 1));
      });
  return problem.comm.sum(sum) * problem.config.grid.cell_volume();
}

template <class Real>
std::uint64_t checksum(const Problem& problem, const Field<Real>& field) {
  std::uint64_t sum = 0;
  field.on_host(Access::read, [&](const GridSpan<Real>& values) {
    sum = field_checksum(problem.comm, problem.part(values));
  });
  return sum;
}

template <class Real>
std::uint64_t checksum(const Problem& problem, const Wavefield<Real>& w) {
  std::uint64_t hash = 0;
  for (const Component component : all_components)
    hash = hash_pair(hash, checksum(problem, w.field(component)));
  return hash;
}

template <class Real>
double fingerprint(const Problem& problem, const Wavefield<Real>& w) {
  const Box whole = box_of(problem.decomposition.points);
  const Index3 corner = problem.subdomain().lo;
  const double sum = sum_over_points(
      "fingerprint", box_of(w.points), KOKKOS_LAMBDA(Index i, Index j, Index k) {
        return fingerprint_term(whole.offset({corner[0] + i, corner[1] + j, corner[2] + k}),
                                w.pressure(i, j, k) / std::sqrt(2 * w.bulk_modulus(i, j, k)));
      });
  return problem.comm.sum(sum) * std::sqrt(problem.config.grid.cell_volume());
}

EnergyBudget::EnergyBudget(const Problem& problem, double initial_energy)
    : problem_(problem), sqrt_energy_bound_(std::sqrt(initial_energy)), step_(-problem.lead_in()) {}

// The root of the energy is a norm that a step preserves, so it grows by no more than the norm of
// what is injected. A volume V pressed into one cell has the energy K V^2 / (2 cell).
std::vector<Check> EnergyBudget::check(Index step, double energy) {
  const double stiffest = problem_.bounds.density.max * std::pow(problem_.bounds.velocity.max, 2);
  const double root_per_volume = std::sqrt(stiffest / (2 * problem_.config.grid.cell_volume()));
  for (; step_ < step; ++step_)
    sqrt_energy_bound_ += root_per_volume * injected_volume(problem_, step_);
  const double growth = energy == 0 ? 0 : std::pow(std::sqrt(energy) / sqrt_energy_bound_, 2);
  return {{"finite", std::isfinite(energy) ? 0.0 : 1.0, 0},
          {"energy_growth", growth, tolerated_growth}};
}

template <class Real>
Check compare(const Problem& problem, const Solver<Real>& solver, const Solver<Real>& reference) {
  std::array<Deviation, 2> fields{};  // of velocity and of pressure
  std::array<Deviation, 2> traces{};
  const auto kind = [](Component component) { return static_cast<int>(half_of(component)); };
  for (const Component component : all_components) {
    solver.wavefield().field(component).on_host(Access::read, [&](const GridSpan<Real>& found) {
      reference.wavefield().field(component).on_host(
          Access::read, [&](const GridSpan<Real>& expected) {
            for_each_point(box_of(solver.wavefield().points), [&](const Index3& at) {
              fields[kind(component)].include(found(at), expected(at));
            });
          });
    });
  }
  for (std::size_t r = 0; r < solver.recorders().size(); ++r) {
    const Recorder<Real>& recorder = solver.recorders()[r];
    const std::vector<Real>& expected = reference.recorders()[r].samples();
    for (std::size_t n = 0; n < expected.size(); ++n) {
      traces[kind(recorder.component())].include(recorder.samples()[n], expected[n]);
    }
  }
  double worst = 0;
  for (const Deviation& deviation : {fields[0], fields[1], traces[0], traces[1]}) {
    worst = std::max(worst, deviation.relative(problem.comm));
  }
  return {"matches_reference", worst, round_off_after<Real>(problem.lead_in() + solver.step())};
}

template double energy(const Problem&, const Wavefield<float>&);
template double energy(const Problem&, const Wavefield<double>&);
template std::uint64_t checksum(const Problem&, const Field<float>&);
template std::uint64_t checksum(const Problem&, const Field<double>&);
template std::uint64_t checksum(const Problem&, const Wavefield<float>&);
template std::uint64_t checksum(const Problem&, const Wavefield<double>&);
template double fingerprint(const Problem&, const Wavefield<float>&);
template double fingerprint(const Problem&, const Wavefield<double>&);
template Check compare(const Problem&, const Solver<float>&, const Solver<float>&);
template Check compare(const Problem&, const Solver<double>&, const Solver<double>&);

}  // namespace ridgepoint::iwave

#include "common/parallel/loops.hpp"
#include "exercises/push/task.hpp"

namespace ridgepoint::xgc {
namespace {

/// Each foot has a full search for its triangle.
KOKKOS_INLINE_FUNCTION State<double> rates_at(const DeviceFields& fields, const State<double>& at,
                                              double mu) {
  const Flux<double> psi = fields.flux(at.r, at.z);
  const Toroidal<double> f = fields.toroidal(psi.value);
  const Magnetic<double> magnetic = magnetic_of(psi, f, at.r);
  const Line<double> line = line_of(psi, f, at.r, fields.spacing);
  std::array<Gradient<double>, 2> gradients{};
  for (int parity = 0; parity < 2; ++parity) {
    const Foot<double> foot = foot_of(line, at.r, at.turn, at.z, parity);
    gradients[parity] =
        gradient_from(fields.facet(fields.search.find({foot.r, foot.z}), foot.plane), foot, line);
  }
  const double per_metre = magnetic.inverse_r * fields.planes_per_radian;
  return rates_of(magnetic, electric_of(gradients[0], gradients[1], line, per_metre), at.v, mu,
                  per_metre);
}

}  // namespace

const bool wants_sorted_particles = false;

/// One launch for each sub-cycle, so every particle goes to memory and back each time.
void launch_push(const DeviceFields& fields, const DeviceView<Particle>& particles, double dt,
                 Index subcycles) {
  constexpr auto weights = stage_weights;
  constexpr auto reaches = stage_reaches;
  for (Index cycle = 0; cycle < subcycles; ++cycle) {
    parallel_range(
        "push", std::ssize(particles), KOKKOS_LAMBDA(Index n) {
          Particle& particle = particles(n);
          if (particle.is_lost()) return;
          const State<double> start = particle.state;
          State<double> at = start;
          for (int stage = 0; stage < 4; ++stage) {
            const State<double> rates = rates_at(fields, at, particle.mu);
            particle.state = moved(particle.state, rates, weights[stage] * dt);
            if (stage < 3) at = moved(start, rates, reaches[stage] * dt);
          }
          if (fields.search.find({particle.state.r, particle.state.z}) == no_triangle)
            particle.lose();
        });
  }
}

}  // namespace ridgepoint::xgc

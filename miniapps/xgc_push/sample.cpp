#include "miniapps/xgc_push/sample.hpp"

#include "miniapps/xgc_push/verify.hpp"

namespace ridgepoint::xgc {

Check check_sample(const Solver& solver) {
  constexpr Index most_particles_sampled = 203;  // several blocks, and a part of one
  constexpr Index subcycles = 20;
  const HostView<Particle> all = copy_to_host(solver.particles.all());
  const Index own = std::ssize(all);
  std::vector<Particle> sample(std::min(own, most_particles_sampled));
  // The deck's own particles may hardly move in its own step, which would hide an error.
  const double speed = std::sqrt(-2 * charge_over_mass * solver.config.particles.energy);
  for (Index n = 0; n < std::ssize(sample); ++n) {
    sample[n] = all[part_begin(own, std::ssize(sample), n)];
    if (n % 2 == 0) sample[n].state.v = speed / 2;
  }
  const double least_angle = std::min(0.01, solver.fields.spacing / 4);
  const double dt =
      std::max(solver.config.dt, least_angle * solver.tokamak.equilibrium.axis.r / speed);
  return {.value = solver.comm.max(push_difference(solver, sample, dt, subcycles)),
          .limit = push_tolerance(subcycles)};
}

}  // namespace ridgepoint::xgc

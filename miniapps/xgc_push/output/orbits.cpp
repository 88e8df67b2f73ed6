#include "miniapps/xgc_push/output/orbits.hpp"

#include "miniapps/xgc_push/setup/loading.hpp"

namespace ridgepoint::xgc {

Index orbit_stride(const Config& config) {
  constexpr Index most_intervals = 20'000;
  return std::max<Index>(divide_up(config.steps * config.subcycles, most_intervals), 1);
}

Index orbit_samples(const Config& config) {
  return config.steps * config.subcycles / orbit_stride(config) + 1;
}

std::vector<double> trace_orbit(const Solver& solver, Index id) {
  const Config& config = solver.config;
  const Fields& fields = solver.fields;
  const Variant& reference = find_variant("reference");
  Particle particle = make_particle(solver.tokamak, fields, config.particles, id);
  State<double>& at = particle.state;
  std::vector<double> rows;
  double turns = 0;
  for (Index n = 0; n <= config.steps * config.subcycles && !particle.is_lost(); ++n) {
    if (n % config.subcycles == 0) {  // as the main loop does, so that both round alike
      turns += at.turn - fields.wrapped(at.turn);
      at.turn = fields.wrapped(at.turn);
    }
    if (n % orbit_stride(config) == 0) {
      rows.insert(rows.end(), {at.r, (turns + at.turn) * fields.spacing, at.z, at.v});
    }
    reference.push({fields, config.dt, 1}, {&particle, 1});
  }
  rows.resize(orbit_samples(config) * orbit_columns, NAN);
  return rows;
}

}  // namespace ridgepoint::xgc

#include "exercises/push/task.hpp"

namespace ridgepoint::xgc {
namespace {

/// The potential under a foot: a search for its triangle, and a gather from three nodes.
Facet<double> facet_under(const Fields& fields, const Foot<double>& foot) {
  return fields.facet(fields.search.find({foot.r, foot.z}), foot.plane);
}

State<double> rates_at(const Fields& fields, const State<double>& at, double mu) {
  const Equilibrium& map = fields.equilibrium;
  const Cell<double> cell = cell_of(map, at.r, at.z);
  const double* const bicubic = map.cells[static_cast<int>(cell.number)].coefficients.data();
  const Flux<double> psi = flux_in(map, cell, [&](int j) { return bicubic + 4 * j; });
  const Piece<double> piece = piece_of(map, psi.value);
  const Toroidal<double> f = toroidal_in(map, map.pieces[static_cast<int>(piece.number)], piece.t);
  const Magnetic<double> magnetic = magnetic_of(psi, f, at.r);

  const Line<double> line = line_of(psi, f, at.r, fields.spacing);
  const Foot<double> even = foot_of(line, at.r, at.turn, at.z, 0);
  const Foot<double> odd = foot_of(line, at.r, at.turn, at.z, 1);
  const double per_metre = magnetic.inverse_r * fields.planes_per_radian;
  const Vector<double> electric =
      electric_of(gradient_from(facet_under(fields, even), even, line),
                  gradient_from(facet_under(fields, odd), odd, line), line, per_metre);
  return rates_of(magnetic, electric, at.v, mu, per_metre);
}

}  // namespace

const bool wants_sorted_particles = false;

void push_particles(const Fields& fields, std::span<Particle> particles, double dt,
                    Index subcycles) {
  for (Particle& particle : particles) {
    for (Index cycle = 0; cycle < subcycles && !particle.is_lost(); ++cycle) {
      const State<double> start = particle.state;
      State<double> at = start;
      for (int stage = 0; stage < 4; ++stage) {
        const State<double> rates = rates_at(fields, at, particle.mu);
        particle.state = moved(particle.state, rates, stage_weights[stage] * dt);
        if (stage < 3) at = moved(start, rates, stage_reaches[stage] * dt);
      }
      if (fields.search.find({particle.state.r, particle.state.z}) == no_triangle) particle.lose();
    }
  }
}

}  // namespace ridgepoint::xgc

#include "miniapps/xgc_push/config/config.hpp"

namespace ridgepoint::xgc {

deck::Schema deck_keys() {
  const deck::Schema keys{
      {"app", "", "xgc_push", "The program that the deck is for."},
      {"equilibrium.file", "", "", "A G-EQDSK file."},
      {"equilibrium.smoothing", "", "",
       "With a file: passes of a filter against ripples of the grid's size; 0 for none. By default "
       "16."},
      {"equilibrium.solovev", "", "", "Instead of a file: Solov'ev's analytic equilibrium."},
      {"equilibrium.solovev.major_radius", "m", "", "Of the magnetic axis."},
      {"equilibrium.solovev.minor_radius", "m", "",
       "From the axis out to the plasma's edge; at most 0.38 of the major radius."},
      {"equilibrium.solovev.field", "T", "", "On the axis, along phi; of either sign."},
      {"equilibrium.solovev.elongation", "", "1", "Height over width, from 0.25 to 4."},
      {"equilibrium.solovev.safety_factor", "", "1.5", "On the axis."},
      {"equilibrium.solovev.points", "", "1025", "Along R, in the flux map that is made of it."},
      {"mesh.nodes", "", "", "XGC's .node file."},
      {"mesh.elements", "", "", "Its .ele file."},
      {"mesh.cells", "", "",
       "Instead of files: generate about so many triangles on flux surfaces."},
      {"mesh.wall", "", "",
       "With cells: the wall's size as a multiple of the separatrix, up to 1.25. By default 1.1."},
      {"planes", "", "32", "Poloidal planes round the torus; 8 or more."},
      {"potential.amplitude", "V", "0", "The most that the modes can add up to."},
      {"potential.modes", "", "[{m: 2, n: 1}, {m: 3, n: 2, phase: 1}, {m: 5, n: 3, phase: 2}]",
       "A list. Each is cos(m theta - n phi + phase)."},
      {"potential.modes[].m", "", "", "Periods round the magnetic axis."},
      {"potential.modes[].n", "", "", "Periods round the torus; under half of the planes."},
      {"potential.modes[].weight", "", "",
       "Its part of the amplitude, beside the others'. By default 1."},
      {"potential.modes[].phase", "rad", "", "By default 0."},
      {"particles.count", "", "", "Uniform inside the separatrix, with an isotropic pitch."},
      {"particles.list", "", "", "Instead of count: a list of [R, phi, Z, v_parallel / v]."},
      {"particles.energy_ev", "eV", "1000", "Every particle's kinetic energy at the start."},
      {"particles.seed", "", "1", "Of the places and pitches."},
      {"time.dt", "s", "", "Of one RK4 step, which is a sub-cycle."},
      {"time.subcycles", "", "50", "In a step. After them come the exchange and the deposit."},
      {"time.steps", "", "", "How many to take."},
      {"parallel.domains", "", "",
       "Toroidal domains; a divisor of the ranks. By default the most that divides the planes "
       "too."},
      {"diagnostics.tolerance", "", "0.05", "The run fails if an invariant's error is larger."},
      {"output.orbits", "", "6", "How many particles' orbits to write, from the first on."},
      {"output.fields", "", "true", "Whether to write the charge and the potential of all planes."},
      {"output.particles", "", "false", "Whether to write every confined particle."},
  };
  return deck::joined({keys, checkpoint_keys()});
}

}  // namespace ridgepoint::xgc

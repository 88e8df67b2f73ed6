#include "miniapps/xgc_push/config/config.hpp"

namespace ridgepoint::xgc {

namespace {

deck::Schema tokamak_keys() {
  return {
      {"app", "", "xgc_push",
       "The name of the program that this deck is for. Other programs refuse the deck."},
      {"equilibrium.file",
       "",
       "",
       "A G-EQDSK file that holds the magnetic equilibrium.",
       {"solovev"}},
      {"equilibrium.smoothing", "", "",
       "The number of passes of a filter that removes grid-scale ripples from the file's flux map. "
       "By default there are 16, or as many fewer as change the flux by less than 0.2 %. With 0 "
       "the filter is off."},
      {"equilibrium.solovev",
       "",
       "",
       "Selects Solov'ev's analytic equilibrium instead of a file.",
       {"file", "smoothing"}},
      {"equilibrium.solovev.major_radius", "m", "", "The major radius R of the magnetic axis."},
      {"equilibrium.solovev.minor_radius", "m", "",
       "The distance from the magnetic axis out to the plasma's edge. It may be at most 0.38 times "
       "the major radius."},
      {"equilibrium.solovev.field", "T", "",
       "The toroidal magnetic field on the magnetic axis. It may have either sign."},
      {"equilibrium.solovev.elongation", "", "1",
       "The height of the plasma's cross-section divided by its width, from 0.25 to 4."},
      {"equilibrium.solovev.safety_factor", "", "1.5", "The safety factor q on the magnetic axis."},
      {"equilibrium.solovev.points", "", "1025",
       "The number of points along R in the flux map that tabulates the equilibrium."},
      {"mesh.nodes",
       "",
       "",
       "The .node file of an XGC mesh, which lists the nodes.",
       {"cells", "wall"}},
      {"mesh.elements",
       "",
       "",
       "The .ele file of an XGC mesh, which lists the triangles.",
       {"cells", "wall"}},
      {"mesh.cells",
       "",
       "",
       "Generate a mesh of about this many triangles, with its nodes on flux surfaces, instead of "
       "reading mesh files.",
       {"nodes", "elements"}},
      {"mesh.wall", "", "",
       "The size of a generated mesh's wall, as a multiple of the size of the separatrix, from "
       "1.01 to 1.25. The default is 1.1. The wall never leaves the flux map."},
  };
}

}  // namespace

deck::Schema deck_keys() {
  const deck::Schema keys{
      {"planes", "", "32", "The number of poloidal planes around the torus, at least 8."},
      {"potential.amplitude", "V", "0",
       "The amplitude of the electrostatic potential: the largest value that the sum of its modes "
       "can reach."},
      {"potential.modes", "", "[{m: 2, n: 1}, {m: 3, n: 2, phase: 1}, {m: 5, n: 3, phase: 2}]",
       "A list of the potential's modes. Each has the form cos(m theta - n phi + phase)."},
      {"potential.modes[].m", "", "",
       "The poloidal mode number: the number of periods around the magnetic axis."},
      {"potential.modes[].n", "", "",
       "The toroidal mode number: the number of periods around the torus. It must be less than "
       "half the number of planes."},
      {"potential.modes[].weight", "", "",
       "The mode's share of the amplitude, relative to the weights of the other modes. The default "
       "is 1."},
      {"potential.modes[].phase", "rad", "", "The phase of the mode. The default is 0."},
      {"particles.count",
       "",
       "",
       "The number of electrons. They start uniformly distributed inside the separatrix, with "
       "isotropic pitch angles.",
       {"list"}},
      {"particles.list",
       "",
       "",
       "A list of single electrons, used instead of particles.count. Each is [R, phi, Z, "
       "v_parallel / v].",
       {"count"}},
      {"particles.energy_ev", "eV", "1000", "The initial kinetic energy of every electron."},
      {"particles.seed", "", "1", "The random seed for the electrons' positions and pitch angles."},
      {"time.dt", "s", "",
       "The length of one sub-cycle, which is one fourth-order Runge-Kutta (RK4) step. By default "
       "it is chosen from the fastest electron and the mesh, and tried on a few electrons."},
      {"time.subcycles", "", "50",
       "The number of sub-cycles in a time step. After them, the ranks exchange particles and "
       "deposit their charge."},
      {"time.steps", "", "", "The number of time steps to take. It overrides time.end.", {"end"}},
      {"time.end",
       "s",
       "",
       "The simulated time at which the run ends. With time.dt, it is rounded up to a whole step.",
       {"steps"}},
      {"parallel.domains", "", "",
       "The number of toroidal domains. It must divide the number of ranks. The default is the "
       "largest number that divides both the ranks and the planes."},
      {"diagnostics.tolerance", "", "0.05",
       "The largest relative error allowed in the conserved energy and momentum. A larger error "
       "fails the run's checks."},
      {"output.orbits", "", "6",
       "The number of particles whose orbits are written, starting with the first particle."},
      {"output.fields", "", "true", "Whether to write the charge and the potential on all planes."},
      {"output.particles", "", "false",
       "Whether to write the final state of every particle that has not been lost to the wall."},
  };
  return deck::joined({tokamak_keys(), keys, checkpoint_keys()});
}

}  // namespace ridgepoint::xgc

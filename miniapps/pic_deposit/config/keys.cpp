#include "miniapps/pic_deposit/config/config.hpp"

namespace ridgepoint::pic {
namespace {

/// The rows for a list of three quantities.
deck::Schema vector_keys(const std::string& key, const std::string& unit, const std::string& help) {
  deck::Schema keys = deck::quantity_keys(key + "[]", unit, "");
  keys.front() = {key, unit, "", help};
  return keys;
}

deck::Schema grid_keys() {
  return {
      {"app", "", "pic_deposit",
       "The name of the program that this deck is for. Other programs refuse the deck."},
      {"define.*", "", "",
       "Defines a named number or formula that the deck's other formulas can use."},
      {"grid.cells", "", "", "The number of cells along x, y and z."},
      {"grid.size", "m", "",
       "The lengths along x, y and z of the box, which starts at the origin."},
      {"boundaries.x", "", "periodic",
       "What the faces across x do: periodic, or open, which absorbs waves and particles."},
      {"boundaries.y", "", "periodic", "The same for the faces across y."},
      {"boundaries.z", "", "periodic", "The same for the faces across z."},
      {"window", "", "",
       "Makes the box move along x at the speed of light. It needs boundaries.x to be open."},
      {"window.start", "s", "", "The time at which the box starts to move."},
      {"time.steps", "", "", "The number of time steps to take. It overrides time.end.", {"end"}},
      {"time.end", "s", "", "The simulated time at which the run ends.", {"steps"}},
      {"time.dt", "s", "", "The time step. It overrides time.cfl."},
      {"time.cfl",
       "",
       "",
       "The time step, as a fraction of the solver's stability (CFL) limit, or of a quarter of a "
       "radian of the plasma's fastest oscillation or gyration if that is shorter. The default is "
       "0.95, except that ndfx takes a whole cell along x in a step where it can.",
       {"dt"}},
      {"time.largest_phase", "rad", "",
       "The most that the plasma's fastest oscillation or gyration may advance in a step. A longer "
       "step is refused. The default is 1, at which its frequency is up to 7 % off."},
      {"scheme.shape", "", "",
       "The order of the particles' shape function: 1 (linear), 2 (quadratic) or 3 (cubic). The "
       "default is 2 with a laser, and otherwise 1."},
      {"scheme.deposit", "", "esirkepov",
       "The method that deposits the current on the grid: esirkepov, which conserves charge, or "
       "direct."},
      {"scheme.solver", "", "",
       "The Maxwell solver: yee (finite differences), ndfx (finite differences without dispersion "
       "along x) or psatd (pseudo-spectral analytical time-domain). The default is ndfx with a "
       "laser or a window, and otherwise yee."},
      {"scheme.filter", "", "",
       "The passes of a binomial filter over the current, from 0 to 4: one number for all axes, or "
       "a list of three. The default is [1, 0, 0] with a laser or a window, and otherwise 0."},
      {"scheme.precision", "", "double", "The floating-point precision: double or single."},
      {"spectral.order", "", "32",
       "The order of the psatd solver's spatial derivatives: an even number from 2 to 128, or "
       "infinite."},
      {"spectral.accuracy", "", "1e-8",
       "The error per time step that the psatd solver may make by splitting the box into "
       "subdomains, relative to the largest field. It sets the number of guard cells."},
      {"only", "", "step",
       "What to run: step for the whole time step, or gather, deposit or charge to time that one "
       "kernel on particles that do not move."},
  };
}

deck::Schema species_keys() {
  return {
      {"seed", "", "1", "The random seed for the particles' positions and momenta."},
      {"species", "", "", "A list of the particle species. It may be empty."},
      {"species[].name", "", "",
       "The name of the species, made of letters, digits and underscores."},
      {"species[].charge", "e", "",
       "The charge of one physical particle, in elementary charges. It must not be zero."},
      {"species[].mass", "m_e", "", "The mass of one physical particle, in electron masses."},
      {"species[].per_cell",
       "",
       "",
       "The macroparticles in each cell: [a, b, c] for an a x b x c lattice, or one number for "
       "that many at scattered positions.",
       {"particles"}},
      {"species[].start", "", "",
       "How positions and thermal momenta are drawn: quiet (the default), which spreads them "
       "evenly within each cell, or random, which draws each particle independently and is "
       "noisier."},
      {"species[].immobile", "", "",
       "Whether the particles stay where they are. Their charge still counts. The default is "
       "false."},
      {"species[].particles",
       "",
       "",
       "A list of single particles, used instead of density and per_cell. Each is [x, y, z, ux, "
       "uy, uz, weight], where u = gamma v / c.",
       {"density", "per_cell", "momentum", "thermal", "start"}},
  };
}

deck::Schema run_keys() {
  return {
      {"parallel.ranks", "", "",
       "The number of ranks along x, y and z. The default gives the subdomains the smallest "
       "surface area."},
      {"parallel.tile", "cells", "",
       "The maximum size of a tile along x, y and z. By default a tile is sized to fit in the L2 "
       "cache."},
      {"parallel.sort_every", "", "20",
       "The number of time steps between particle sorts, in the variants that sort. With 0, they "
       "never sort."},
      {"parallel.balance", "", "true",
       "Whether ranks with many particles lend tiles to ranks with few, in the variants that have "
       "tiles."},
      {"diagnostics.every", "", "",
       "The number of time steps between slices of the fields, histograms of the particles and "
       "rows "
       "of beams.csv. With 0, only the last step gets them. That is the default with a laser or a "
       "window; other runs get none by default."},
      {"diagnostics.slice", "", "xy",
       "The plane of the slices, through the middle of the box: xy or xz."},
      {"diagnostics.beam_energy", "eV", "1e6",
       "The kinetic energy from which a particle counts as part of the beam in beams.csv."},
      {"diagnostics.energy_every", "", "100",
       "The number of time steps between rows of energy.csv. The first and last steps always get a "
       "row."},
      {"diagnostics.check_every", "", "500",
       "The number of time steps between checks of the particles and fields. The last step is "
       "always checked."},
      {"diagnostics.energy_tolerance", "", "",
       "The fraction by which the total energy may grow before the run fails. The default is 0.2."},
      {"output", "", "",
       "Turns on output in the openPMD format. Without this section no openPMD files are written."},
      {"output.every", "", "0",
       "The number of time steps between output files, starting at step 0. With 0, only the last "
       "step is written."},
      {"output.particles", "", "true",
       "Whether the files hold the particles as well as the fields."},
  };
}

}  // namespace

deck::Schema deck_keys() {
  return deck::joined(
      {grid_keys(),
       laser_keys(),
       species_keys(),
       deck::quantity_keys(
           "species[].density", "1/m^3",
           "The number density of the species. No particles are placed where it is zero."),
       vector_keys("species[].momentum", "",
                   "The mean momentum u = gamma v / c, as a list of its x, y and z components. "
                   "Each is a number, a formula or a file. The default is zero."),
       deck::quantity_keys("species[].thermal", "",
                           "The thermal spread: the standard deviation of u = gamma v / c, as one "
                           "value for all axes or a list of three. The default is zero."),
       {{"species[].thermal[].formula", "", "", "A formula for the thermal spread along one axis."},
        {"species[].thermal[].file", "", "",
         "An HDF5 model file that holds the thermal spread along one axis."},
        {"species[].thermal[].dataset", "", "", "The dataset to read from that HDF5 file."}},
       vector_keys("fields.electric", "V/m",
                   "The initial electric field, as a list of its x, y and z components. Each is a "
                   "number, a formula or a file. The particles' own field is added, unless this "
                   "holds it already."),
       vector_keys("fields.magnetic", "T",
                   "The initial magnetic field, as a list of its x, y and z components. Each is a "
                   "number, a formula or a file. The particles' own field is added, unless this "
                   "holds it already."),
       run_keys(),
       checkpoint_keys()});
}

}  // namespace ridgepoint::pic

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
      {"app", "", "pic_deposit", "The program that the deck is for."},
      {"define.*", "", "", "Named numbers or formulas, for use in formulas."},
      {"grid.cells", "", "", "Along x, y and z."},
      {"grid.size", "m", "", "Of the periodic box, which starts at the origin."},
      {"time.steps", "", "", "How many to take. It wins over time.end."},
      {"time.end", "s", "", "Take steps until this time is reached."},
      {"time.dt", "s", "", "The step. It wins over time.cfl."},
      {"time.cfl", "", "0.95", "The step as a share of the longest that Yee's solver can take."},
      {"scheme.shape", "", "1", "The order of the particles' shape: 1, 2 or 3."},
      {"scheme.deposit", "", "esirkepov", "esirkepov, which conserves charge, or direct."},
      {"scheme.solver", "", "yee", "yee, or psatd: the pseudo-spectral analytical solver."},
      {"scheme.precision", "", "double", "double or single."},
      {"spectral.order", "", "32", "psatd: of its derivatives; even, from 2 to 128, or infinite."},
      {"spectral.accuracy", "", "1e-8",
       "psatd: the error in a step from cutting the box into subdomains, as a share of the largest "
       "field."},
      {"only", "", "step",
       "To time one kernel on particles that stay put: gather, deposit or charge."},
  };
}

deck::Schema species_keys() {
  return {
      {"seed", "", "1", "Of the random positions and momenta."},
      {"species", "", "", "A list, which may be empty."},
      {"species[].name", "", "", "Letters, digits and underscores."},
      {"species[].charge", "e", "", "Of one real particle. It must not be zero."},
      {"species[].mass", "m_e", "", "Of one real particle."},
      {"species[].per_cell", "", "",
       "[a, b, c] for a lattice in each cell, or a number at random places."},
      {"species[].particles", "", "",
       "Instead of density and per_cell: a list of [x, y, z, ux, uy, uz, weight], with u = gamma v "
       "/ c."},
  };
}

deck::Schema run_keys() {
  return {
      {"parallel.ranks", "", "", "Along x, y and z. By default, those with the least surface."},
      {"parallel.tile", "cells", "",
       "The largest tile, along x, y and z. By default, sized for L2."},
      {"parallel.sort_every", "", "20",
       "Steps between sorts, in the variants that sort; 0 for none."},
      {"diagnostics.energy_every", "", "100",
       "Steps between rows of energy.csv. The first and the last step always have one."},
      {"diagnostics.check_every", "", "500",
       "Steps between checks of the state. The last is always checked."},
      {"output", "", "", "openPMD files. Without this section there are none."},
      {"output.every", "", "0", "Steps between files, from step 0; 0 for the last step alone."},
      {"output.particles", "", "true",
       "Whether the files hold the particles as well as the fields."},
  };
}

}  // namespace

deck::Schema deck_keys() {
  return deck::joined(
      {grid_keys(),
       species_keys(),
       deck::quantity_keys("species[].density", "1/m^3",
                           "Where it is zero, there are no particles."),
       vector_keys("species[].momentum", "",
                   "The mean of gamma v / c: three quantities. By default zero."),
       deck::quantity_keys("species[].thermal", "",
                           "The standard deviation of gamma v / c on each axis, or a list of "
                           "three. By default zero."),
       {{"species[].thermal[].formula", "", "", "As above."},
        {"species[].thermal[].file", "", "", "As above."},
        {"species[].thermal[].dataset", "", "", "As above."}},
       vector_keys("fields.electric", "V/m", "At the start: three quantities. By default zero."),
       vector_keys("fields.magnetic", "T", "At the start: three quantities. By default zero."),
       run_keys(),
       checkpoint_keys()});
}

}  // namespace ridgepoint::pic

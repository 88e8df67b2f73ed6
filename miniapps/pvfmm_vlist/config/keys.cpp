#include "miniapps/pvfmm_vlist/config/config.hpp"

namespace ridgepoint::fmm {
namespace {

deck::Schema set_keys(const std::string& set, const std::string& help, const std::string& seed,
                      const std::string& columns, const std::string& datasets) {
  return {
      {set, "", "", help + " One of distribution and file."},
      {set + ".distribution", "", "", "uniform, ellipsoid, sphere or plummer."},
      {set + ".count", "", "", "How many to generate."},
      {set + ".seed", "", seed, "Seed of the generator."},
      {set + ".file", "", "", "HDF5, PQR, or a table as text or CSV; relative to the deck."},
      {set + ".columns", "", "",
       "A table's columns for " + columns + ": headings, or numbers from 1."},
      {set + ".datasets", "", "", "HDF5 datasets, if not " + datasets + "."},
  };
}

}  // namespace

deck::Schema deck_keys() {
  return deck::joined(
      {deck::Schema{
           {"app", "", "pvfmm_vlist", "The program that the deck is for."},
           {"mode", "", "fmm", "fmm, or vlist for the V-list alone, on random multipoles."},
           {"kernel", "", "laplace",
            "laplace: the potential of charges. stokes: the velocity of forces."},
           {"gradient", "", "false", "Also the gradient of the Laplace potential."},
           {"viscosity", "Pa s", "1", "For stokes."},
           {"order", "", "", "Points along a surface's edge, 4 to 12. By default 6."},
           {"accuracy", "", "", "The relative error to reach; order is then the first to try."},
           {"max_per_leaf", "", "",
            "The most particles in a leaf. By default from a model of the costs."},
           {"evaluations", "", "1", "How often to evaluate on the one tree."},
           {"error_samples", "", "500",
            "Targets at which the error is measured; ten times as many with --verify."},
           {"tree.depth", "", "",
            "Instead of particles, for mode vlist: a full tree of this depth."},
       },
       set_keys("particles", "The sources.", "1", "x, y, z and q (or fx, fy, fz)",
                "[positions, charges] or [positions, forces]"),
       set_keys("targets", "Where to evaluate, if not at the sources.", "2", "x, y and z",
                "[targets] or [positions]"),
       deck::Schema{
           {"vlist.precision", "", "double", "Of the transforms and products: double or single."},
           {"vlist.block", "", "64", "Groups of eight sibling targets in a batch."},
           {"vlist.prefetch", "", "true", "Software prefetch in the products."},
       }});
}

}  // namespace ridgepoint::fmm

#include "miniapps/pvfmm_vlist/config/config.hpp"

namespace ridgepoint::fmm {
namespace {

deck::Schema set_keys(const std::string& set, const std::string& help, const std::string& seed,
                      const std::string& columns, const std::string& datasets) {
  return {
      {set, "", "", help + " Give either a distribution or a file.", {"tree"}},
      {set + ".distribution",
       "",
       "",
       "The distribution from which the points are generated: uniform, ellipsoid, sphere or "
       "plummer.",
       {"file", "columns", "datasets"}},
      {set + ".count", "", "", "The number of points to generate."},
      {set + ".seed", "", seed, "The random seed for the generated points."},
      {set + ".file",
       "",
       "",
       "A file of points: HDF5, NumPy's .npy, PQR, XYZ, or a text or CSV table. The path is "
       "relative to the deck.",
       {"distribution", "count"}},
      {set + ".columns", "", "",
       "The columns of the table that hold " + columns +
           ". Give their headings, or their numbers counted from 1."},
      {set + ".datasets", "", "",
       "The names of the datasets to read from an HDF5 file. The default is " + datasets + "."},
  };
}

}  // namespace

deck::Schema deck_keys() {
  return deck::joined(
      {deck::Schema{
           {"app", "", "pvfmm_vlist",
            "The name of the program that this deck is for. Other programs refuse the deck."},
           {"mode", "", "fmm",
            "What to run: fmm for the whole fast multipole method, or vlist for only the V-list "
            "(the multipole-to-local translations), on random multipoles."},
           {"kernel", "", "laplace",
            "The interaction to compute: laplace (the potential due to point charges) or stokes "
            "(the fluid velocity due to point forces)."},
           {"gradient", "", "false",
            "Whether to compute the gradient of the Laplace potential as well."},
           {"viscosity", "Pa s", "1", "The viscosity of the fluid, for the stokes kernel."},
           {"periodic", "", "",
            "The lengths [x, y, z] of a periodic box at the origin, with conducting boundaries, in "
            "the unit of the positions. By default space is open."},
           {"order", "", "",
            "The order of the expansions: the number of points along each edge of the surface "
            "around a box, from 4 to 16. Higher orders are more accurate and slower. The default "
            "is 6."},
           {"accuracy", "", "",
            "The relative error to reach in every output, the gradient too. The run starts at "
            "`order`, and raises the order until the error is this small."},
           {"precision", "", "",
            "The floating-point precision of the direct sums and the V-list: double or single. The "
            "default is double, unless an `accuracy` without an `order` allows single."},
           {"max_per_leaf", "", "",
            "The maximum number of particles in a leaf box of the tree. By default a cost model "
            "chooses it."},
           {"evaluations", "", "1",
            "The number of times to repeat the evaluation on the same tree."},
           {"error_samples", "", "500",
            "The number of targets at which the error is measured against direct or Ewald sums. "
            "--verify "
            "uses ten times as many."},
           {"output.fields", "", "true", "Whether to write the results to potential.h5."},
           {"tree.depth", "", "",
            "The depth of a full octree, used instead of particles in mode vlist."},
       },
       set_keys("particles", "The source particles, which carry the charges or forces.", "1",
                "x, y, z and q (or fx, fy, fz)", "[positions, charges] or [positions, forces]"),
       set_keys("targets",
                "The points at which the field is evaluated. By default they are the sources.", "2",
                "x, y and z", "[targets] or [positions]"),
       deck::Schema{
           {"vlist.precision", "", "",
            "The floating-point precision of the V-list's transforms and products: double or "
            "single. The default is that of `precision`."},
           {"vlist.block", "", "128",
            "The number of sibling groups (eight target boxes each) that the V-list processes in "
            "one batch."},
           {"vlist.prefetch", "", "true", "Whether the V-list's products use software prefetch."},
       }});
}

}  // namespace ridgepoint::fmm

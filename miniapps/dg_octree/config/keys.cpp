#include "miniapps/dg_octree/config/config.hpp"

namespace ridgepoint::dg {
namespace {

deck::Schema mesh_keys() {
  return {
      {"mesh.forest", "", "", "unit, periodic, brick, rotcubes or shell."},
      {"mesh.file", "", "", "Instead: hexahedra in an Abaqus .inp file, relative to the deck."},
      {"mesh.trees", "", "", "brick: the trees along x, y and z."},
      {"mesh.periodic", "", "", "brick: true or false for each axis. By default none is."},
      {"mesh.size", "m", "", "brick: its lengths. By default 1 m for each tree."},
      {"mesh.radii", "m", "", "shell: the inner and the outer one. By default [0.55, 1]."},
      {"mesh.warp", "m", "0", "Each coordinate gains warp sin(2 pi x) sin(2 pi y) sin(2 pi z)."},
      {"mesh.level", "", "0", "Of uniform refinement: each tree has 8^level elements. Also -l."},
      {"mesh.balance", "", "face",
       "Neighbours differ by at most one level: across a face, or in full."},
      {"mesh.refine", "", "", "More refinement, by any of the keys below."},
      {"mesh.refine.fractal", "", "",
       "So many more levels, each time in the children 0, 3, 5 and 6."},
      {"mesh.refine.frequency", "Hz", "", "Follow the shortest wavelength at this frequency."},
      {"mesh.refine.points", "", "", "Nodes in that wavelength. By default 6."},
  };
}

deck::Schema problem_keys() {
  return {
      {"app", "", "dg_octree", "The program that the deck is for."},
      {"define.*", "", "", "Named numbers or formulas, for use in formulas."},
      {"degree", "", "4", "Of the polynomials, 1 to 12. Also -N."},
      {"equation", "", "acoustic", "advection, acoustic or elastic."},
      {"problem", "", "custom",
       "plane_wave or free_stream, which have exact solutions; or custom, from `initial`."},
      {"flow.velocity", "m/s", "", "advection: a uniform flow. By default [1, 0.5, 0.25]."},
      {"flow.rotation", "rad/s", "",
       "Instead: the angular velocity of a rotation about the origin."},
      {"boundary", "", "",
       "reflecting, free, absorbing or exact. By default exact, but absorbing for a custom "
       "problem."},
      {"boundaries", "", "", "A list of parts of the boundary that differ."},
      {"boundaries[].where", "", "",
       "A formula that is not zero at the centres of some boundary faces."},
      {"boundaries[].kind", "", "",
       "Theirs, in place of `boundary`. The first item that applies wins."},
      {"sources", "", "", "A list of point sources, for a custom problem."},
      {"sources[].position", "m", "", "Of a point source."},
      {"sources[].amplitude", "", "",
       "acoustic: in m^3/s; advection: the same, times q. By default 1."},
      {"sources[].force", "N", "", "elastic: a vector."},
      {"sources[].wavelet.ricker.frequency", "Hz", "", "At the peak of the spectrum."},
      {"sources[].wavelet.ricker.delay", "s", "", "Of the peak. By default 1.5 / frequency."},
      {"receivers.positions", "m", "",
       "A list of points, which record every unknown at every step."},
  };
}

deck::Schema run_keys() {
  return {
      {"time.end", "s", "", "When to stop."},
      {"time.steps", "", "", "Wins over time.end."},
      {"time.dt", "s", "", "By default a stable one. With time.end, it is shortened to end there."},
      {"time.cfl", "", "1", "A factor on the default dt."},
      {"time.check_every", "", "100", "Steps between looks at the energy."},
      {"adapt", "", "", "Refine and coarsen, by the range of q, p or the velocity in an element."},
      {"adapt.every", "", "10", "Steps between adaptations."},
      {"adapt.max_level", "", "", "The finest level. The coarsest is that of `mesh`."},
      {"adapt.refine_above", "", "", "The range above which an element is split."},
      {"adapt.coarsen_below", "", "",
       "That below which eight are merged. By default an eighth of refine_above."},
      {"snapshots.every", "", "0", "Steps between snapshots; 0 for none on the way."},
      {"snapshots.final", "", "true", "One of the last step."},
  };
}

}  // namespace

deck::Schema deck_keys() {
  return deck::joined(
      {problem_keys(),
       deck::quantity_keys(
           "initial.*", "",
           "By unknown: q; p, vx, vy, vz; or vx, vy, vz, sxx, syy, szz, syz, sxz, sxy. By "
           "default 0."),
       deck::quantity_keys("material.density", "kg/m^3", "By default 1."),
       deck::quantity_keys("material.speed", "m/s", "Of sound or P waves. By default 1."),
       deck::quantity_keys("material.shear_speed", "m/s",
                           "elastic: of S waves. By default 0.5, if speed is not given."),
       mesh_keys(), deck::quantity_keys("mesh.refine.level", "", "The least level, at each place."),
       run_keys(), checkpoint_keys()});
}

}  // namespace ridgepoint::dg

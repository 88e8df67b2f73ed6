// Gives the velocities near an interface the density that they should have.
//
// A velocity between two nodes should have the mean density of the stretch between them. The
// kernels give it the mean of the two nodes' buoyancies instead, which spares them two arrays.
// With plain cell means on the nodes, that would blur a jump from 1000 to 2100 kg/m^3 over three
// cells, and move it by up to a quarter of a cell. So the nodes' densities are adjusted until the
// kernels' means come out right. They then overshoot a little on both sides of the jump.
#pragma once

#include <vector>

#include "miniapps/iwave_asg/setup/cell_moments.hpp"
#include "miniapps/iwave_asg/setup/model.hpp"

namespace ridgepoint::iwave {

/// Nodes this close to a face of the block come out right only if that face is the model's.
inline constexpr Index face_density_reach = 6;

/// Changes densities only near rough cells, and keeps the bulk moduli.
void fit_face_densities(ModelBlock& block, const std::vector<CellMoments>& moments);

}  // namespace ridgepoint::iwave

// Puts a layer that is thinner than a cell at its true depth.
//
// In the cells' means, such a layer lies at the nearest node, and shows as a peak or a trough. It
// is shared between that node and its neighbour, so that its centre stays where the model has it.
// An interface makes no peak, and is left as sharp as it is.
#pragma once

#include <vector>

#include "miniapps/iwave_asg/setup/cell_moments.hpp"
#include "miniapps/iwave_asg/setup/model.hpp"

namespace ridgepoint::iwave {

/// Moves compliance between the nodes of `block`. Mass belongs to the faces between them, so it is
/// moved by changing the cells' asymmetries. Each node depends on those up to two away.
void place_thin_layers(ModelBlock& block, std::vector<CellMoments>& moments);

}  // namespace ridgepoint::iwave

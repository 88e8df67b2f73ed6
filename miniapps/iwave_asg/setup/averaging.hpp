// The model, averaged over the cell around each node.
//
// A value taken at a node stands for the node's whole cell, which moves every interface to the
// middle between two nodes, and makes a thin layer vanish or swell. A long wave feels the mean of
// the compressibility 1 / K and the mean of the density, so those are what a node gets (Moczo and
// others, Bulletin of the Seismological Society of America 92, 2002).
// In a solid, both the P-wave modulus and the shear modulus are averaged in that way. A cell that
// holds both fluid and solid takes the means over the part that has its node, and keeps the solid's
// share, from which vertical_scheme.hpp finds the sea floor.
//
// Cells in which the model is smooth keep their node's values, which is the more accurate choice
// for a high-order stencil. So do the outermost nodes along the axis that leaves the model: the
// absorbing layers continue their values.
#pragma once

#include "miniapps/iwave_asg/setup/model.hpp"

namespace ridgepoint::iwave {

/// Whether a quantity may hold detail between the nodes. A formula without jumps is probed in a
/// sample of the cells, which is the same on every rank.
bool varies_within_cells(const ModelField& field, const Grid& grid);

/// Fields without detail are taken at the nodes.
/// Collective.
ModelBlock average_model(const Comm& comm, const ModelFields& fields,
                         const std::array<bool, 3>& detailed, const Grid& grid, const Box& nodes);

}  // namespace ridgepoint::iwave

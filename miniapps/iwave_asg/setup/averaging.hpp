// The model, averaged over the cell around each node.
//
// A value taken at a node stands for the node's whole cell, which moves every interface to the
// middle between two nodes, and makes a thin layer vanish or swell. A long wave feels the mean of
// the compressibility 1 / K and the mean of the density, so those are what a node gets (Moczo and
// others, Bulletin of the Seismological Society of America 92, 2002).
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

/// `fields` are the stiffness and the mass; those without detail are taken at the nodes.
/// Collective.
ModelBlock average_model(const Comm& comm, const std::array<ModelField, 2>& fields,
                         const std::array<bool, 2>& detailed, const Grid& grid, const Box& nodes);

}  // namespace ridgepoint::iwave

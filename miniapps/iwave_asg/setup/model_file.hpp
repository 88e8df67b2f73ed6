// A model file, fitted to the deck's grid.
#pragma once

#include "miniapps/iwave_asg/setup/model.hpp"

namespace ridgepoint::iwave {

/// The file is repeated along the axes that it does not store. Collective.
Sampler open_model_file(const Comm& comm, const Quantity& quantity, const Grid& grid,
                        bool broadcast);

}  // namespace ridgepoint::iwave

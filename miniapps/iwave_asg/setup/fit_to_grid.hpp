// A model file, fitted to the deck's grid, one axis at a time:
//   - where the file has one point, it is extruded;
//   - where it gives a spacing, it is windowed and linearly interpolated;
//   - otherwise it lies on the deck's grid.
#pragma once

#include "common/io/grid_file.hpp"
#include "miniapps/iwave_asg/setup/model.hpp"

namespace ridgepoint::iwave {

/// Refuses a grid that reaches outside the file. The file is read `in_slabs` of bounded size, or
/// in one call. Collective.
Sampler fit_to_grid(const Comm& comm, const GridFile& file, const Grid& grid, bool in_slabs);

}  // namespace ridgepoint::iwave

// A model in SEG-Y or SU: samples are z, crosslines are x, and inlines are y.
#pragma once

#include "common/io/grid_file.hpp"
#include "miniapps/iwave_asg/formats/model_file.hpp"

namespace ridgepoint::iwave {

/// `expected` is the shape to assume for traces that have neither numbers nor coordinates.
/// Collective.
GridFile open_trace_cube(const Comm& comm, const ModelFile& file,
                         const std::optional<Index3>& expected);

}  // namespace ridgepoint::iwave

// A model in SEG-Y or SU: samples are z, crosslines are x, and inlines are y.
#pragma once

#include "common/io/grid_file.hpp"
#include "miniapps/iwave_asg/formats/model_file.hpp"

namespace ridgepoint::iwave {

/// Lines are told apart by their numbers or, failing that, by their coordinates. Traces that have
/// neither are one line along x, unless there is one for each column of `expected`. Collective.
GridFile open_trace_cube(const Comm& comm, const ModelFile& file,
                         const std::optional<Index3>& expected);

}  // namespace ridgepoint::iwave

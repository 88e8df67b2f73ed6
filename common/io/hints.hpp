// The user's hints for MPI-IO, such as RIDGEPOINT_IO_HINTS="striping_factor=16,cb_nodes=4".
#pragma once

#include <mpi.h>

#include "common/base/box.hpp"

namespace ridgepoint {

struct IoHints {
  MPI_Info info = MPI_INFO_NULL;
  Index stripe_bytes = Index{1} << 20U;  ///< the hint `striping_unit`, or else Lustre's default
};

/// The first call reads the variable, and throws if it is malformed.
const IoHints& io_hints();

}  // namespace ridgepoint

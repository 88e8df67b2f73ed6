// The outermost frame of every MPI program here: the one place where an error becomes a message
// and an exit status.
#pragma once

#include <functional>
#include <string>

#include "common/parallel/runtime.hpp"

namespace ridgepoint {

/// Runs `body` on every rank, between the start and the end of MPI and Kokkos.
int run_program(const std::string& name, int argc, char** argv,
                const std::function<void(const Placement&)>& body);

}  // namespace ridgepoint

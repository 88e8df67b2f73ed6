// traces.h5, and the other formats that the deck asks for. Each rank writes the rows of its own
// receivers.
#pragma once

#include <filesystem>
#include <vector>

#include "miniapps/iwave_asg/solver/receivers.hpp"

namespace ridgepoint::iwave {

inline constexpr int traces_format = 1;

/// Collective. Defined for float and double.
template <class Real>
void write_traces(const std::filesystem::path& folder, const Problem& problem,
                  const std::vector<Recorder<Real>>& recorders);

}  // namespace ridgepoint::iwave

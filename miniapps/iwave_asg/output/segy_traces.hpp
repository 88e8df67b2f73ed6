// Traces as SEG-Y (revision 1, big-endian IEEE floats) or SU (in this machine's byte order).
#pragma once

#include <filesystem>

#include "miniapps/iwave_asg/solver/receivers.hpp"

namespace ridgepoint::iwave {

/// Refuses a sampling or a grid that the formats' headers cannot describe.
void check_trace_formats(const Config& config, const TimeAxis& time);

/// Each rank writes its own traces. Collective. Defined for float and double.
template <class Real>
void write_segy_traces(const std::filesystem::path& file, FileFormat format, const Problem& problem,
                       Component component, const std::vector<Real>& traces);

}  // namespace ridgepoint::iwave

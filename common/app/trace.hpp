// The ranks' timelines as Chrome trace JSON, which Perfetto opens. Both calls are collective.
#pragma once

#include <filesystem>

#include "common/parallel/comm.hpp"

namespace ridgepoint {

inline constexpr const char* trace_name = "trace.json";

/// Times count from a barrier in this call.
void start_trace(const Comm& comm);

/// Each rank writes its own part of the file.
void write_trace(const Comm& comm, const std::filesystem::path& file);

}  // namespace ridgepoint

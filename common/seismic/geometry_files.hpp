// Positions from tables and from SEG-Y or SU files, told apart by content. These run on one rank.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "common/base/box.hpp"

namespace ridgepoint {

enum class PointRole { source, receiver };

/// Takes a position in metres, and a function that says where in the file it stands.
using PositionSink = std::function<void(const Point&, const std::function<std::string()>&)>;

/// A table's rows; or the receiver of every trace; or the source of every run of traces that
/// share one.
void read_positions(const std::filesystem::path& file, PointRole role, const PositionSink& take);

/// A quick count of what read_positions() would give, which may be a little too low.
Index count_receivers(const std::filesystem::path& file);

/// The source and the receiver of each trace in turn.
void read_trace_geometry(
    const std::filesystem::path& file,
    const std::function<void(Index trace, const Point& source, const Point& receiver)>& take);

}  // namespace ridgepoint

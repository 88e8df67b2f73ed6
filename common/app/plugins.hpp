// Shared libraries that register more variants as they are loaded.
#pragma once

#include <filesystem>

namespace ridgepoint {

/// The library stays loaded. It finds the project's functions in the running program.
void load_plugin(const std::filesystem::path& file);

}  // namespace ridgepoint

// The rows of energy.csv. They are kept in memory and in checkpoints, and the file is always
// written whole. So a restart can neither repeat a row nor miss one.
#pragma once

#include <filesystem>

#include "miniapps/pic_deposit/solver/diagnostics.hpp"

namespace ridgepoint::pic {

struct EnergyLog {
  struct Row {
    Index step = 0;
    Energies energies;
  };
  std::vector<Row> rows;

  /// Not collective.
  void write(const std::filesystem::path& folder, const Config& config) const;
};

}  // namespace ridgepoint::pic

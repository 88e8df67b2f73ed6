// The rows of beams.csv. Like those of energy.csv they are kept in memory and in checkpoints, and
// the file is always written whole.
#pragma once

#include <filesystem>

#include "miniapps/pic_deposit/solver/solver.hpp"

namespace ridgepoint::pic {

struct BeamLog {
  /// The step, the species' number, and then the file's columns from `particles` on.
  static constexpr Index width = 12;
  std::vector<double> rows;

  /// A row for each mobile species, unless this step has them. Collective, and defined for float
  /// and double.
  template <class T>
  void add(const Solver<T>& solver);

  /// Not collective.
  void write(const std::filesystem::path& folder, const Config& config) const;
};

}  // namespace ridgepoint::pic

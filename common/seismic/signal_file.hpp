// A wavelet from a table or from a SEG-Y or SU file, told apart by content. It is read on one rank.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint {

struct SampledSignal {
  std::vector<double> values;
  std::optional<double> interval;  ///< s, if the file says
  double start = 0;                ///< s
};

/// One trace (counted from 0); or a table of values, or of evenly spaced times and values.
SampledSignal read_signal(const std::filesystem::path& file, Index trace);

}  // namespace ridgepoint

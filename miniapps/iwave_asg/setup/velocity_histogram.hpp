// How much of the model has each velocity. The counts are integers, so they add up to the same on
// any number of ranks.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint::iwave {

/// The bins are the leading bits of a float: 128 to an octave, from 1 to 65,536 m/s.
struct VelocityHistogram {
  std::vector<Index> counts = std::vector<Index>(2048);

  void add(double velocity) {
    const float clamped = std::clamp(static_cast<float>(velocity), 1.0F, 65535.0F);
    ++counts[(std::bit_cast<std::uint32_t>(clamped) >> 16U) - first_bin];
  }

  /// The velocity that this `share` of the nodes lie below.
  [[nodiscard]] double quantile(double share) const {
    double remaining = share * static_cast<double>(std::reduce(counts.begin(), counts.end()));
    std::uint32_t bin = 0;
    for (; bin + 1 < counts.size() && static_cast<double>(counts[bin]) <= remaining; ++bin)
      remaining -= static_cast<double>(counts[bin]);
    return std::bit_cast<float>(((first_bin + bin) << 16U) + 0x8000U);
  }

  static constexpr std::uint32_t first_bin = std::bit_cast<std::uint32_t>(1.0F) >> 16U;
};

}  // namespace ridgepoint::iwave

// The factors of a pack of footprints, in memory, where loops can index them and read single lanes.
#pragma once

#include "miniapps/pic_deposit/kernels/block.hpp"
#include "miniapps/pic_deposit/kernels/footprint.hpp"

namespace ridgepoint::pic {

template <class Print, class T>
struct alignas(simd::cache_line_bytes) Factors {
  using Lanes = std::array<T, lanes<T>>;
  struct Axis {
    std::array<Lanes, Print::nodes> flow;
    std::array<Lanes, Print::nodes> mean;
    std::array<Lanes, Print::nodes> change;  ///< set only if the footprint has any
    Lanes shift;                             ///< likewise
  };
  Vector<Axis> axes;

  /// For the pack that starts at `first`.
  [[gnu::flatten]] void set(const Moves<T>& moves, int first) {
    for (int a = 0; a < 3; ++a) {
      const auto axis =
          Print::axis(moves.from[a].pack(first), moves.to[a].pack(first), moves.charge.pack(first));
      if (Print::has_shift) axis.shift.store(axes[a].shift.data());
      for (int n = 0; n < Print::nodes; ++n) {
        if (n < Print::flows) axis.flow[n].store(axes[a].flow[n].data());
        axis.mean[n].store(axes[a].mean[n].data());
        if (Print::has_change) axis.change[n].store(axes[a].change[n].data());
      }
    }
  }
};

}  // namespace ridgepoint::pic

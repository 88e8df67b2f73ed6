// Which of a subdomain's indices along one axis lie in an absorbing layer. The memory variables
// exist for those alone: the low layer's, directly followed by the high layer's.
#pragma once

#include "common/base/box.hpp"

namespace ridgepoint::iwave {

struct LayerSlots {
  Index low_end = 0;     ///< indices below this one are in the low layer
  Index high_begin = 0;  ///< indices from this one on are in the high layer
  Index count = 0;

  [[nodiscard]] constexpr bool contains(Index index) const {
    return index < low_end || index >= high_begin;
  }

  /// The index into the memory variables.
  [[nodiscard]] constexpr Index slot(Index index) const {
    return index < low_end ? index : index - high_begin + low_end;
  }
};

}  // namespace ridgepoint::iwave

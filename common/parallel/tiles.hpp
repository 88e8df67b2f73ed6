// Cache blocking: a box is cut into tiles that are independent of each other.
#pragma once

#include <functional>

#include "common/base/box.hpp"

namespace ridgepoint {

/// With `threads` = 0 it stays on the calling thread, which may be one of Kokkos'.
void for_each_tile(const Box& box, const Index3& tile, int threads,
                   const std::function<void(const Box&)>& visit);

}  // namespace ridgepoint

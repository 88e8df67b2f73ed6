// A velocity or the pressure, as the fields of any equation give it at a point.
#pragma once

#include "common/parallel/grid_span.hpp"
#include "common/parallel/kokkos.hpp"

namespace ridgepoint::iwave {

template <class Real>
struct Reading {
  int count = 0;  ///< with 0 it is zero, and with 3 it is minus the mean of the normal stresses
  Kokkos::Array<GridSpan<Real>, 3> fields{};

  KOKKOS_FORCEINLINE_FUNCTION Real operator()(const Index3& at) const {
    if (count < 3) return count == 0 ? 0 : fields[0](at);
    return (fields[0](at) + fields[1](at) + fields[2](at)) / -3;
  }
};

}  // namespace ridgepoint::iwave

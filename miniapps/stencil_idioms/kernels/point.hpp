// The accessor for one point, in scalar code that a GPU could run.
#pragma once

#include "miniapps/stencil_idioms/kernels/traits.hpp"

namespace ridgepoint::idioms {

template <class Real>
struct AtPoint {
  const Arrays<Real>& arrays;
  Index row;  ///< items from the origin to the start of the point's row
  Index i;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real* address(int array, int dy = 0, int dz = 0) const {
    return arrays.data[array] + (row + i + dy * arrays.row_pitch + dz * arrays.plane_pitch);
  }
  KOKKOS_FORCEINLINE_FUNCTION Real operator()(int array, int dx = 0, int dy = 0, int dz = 0) const {
    return address(array, dy, dz)[dx];
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(int array, Real value) const { *address(array) = value; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real gather(int array) const {
    return arrays.data[array][row + arrays.index[row + i]];
  }
  KOKKOS_FORCEINLINE_FUNCTION void scatter(int array, Real value) const {
    arrays.data[array][row + arrays.index[row + i]] = value;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real constant(double value) const {
    return static_cast<Real>(value);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int streams() const { return arrays.streams; }
};

}  // namespace ridgepoint::idioms

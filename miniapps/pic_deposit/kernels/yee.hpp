// Maxwell's equations on Yee's grid, for E and c B:
//   dE/dt = c curl cB - J / eps0      dcB/dt = -c curl E
#pragma once

#include "common/instrument/region.hpp"
#include "miniapps/pic_deposit/kernels/data.hpp"

namespace ridgepoint::pic {

/// Half a step of B, which reads E one node above `box`. `courant` is c dt in cells.
template <class T>
void advance_magnetic(const Grid<T>& fields, const Box& box, const Point& courant);

/// A whole step of E, which reads B one node below `box`.
template <class T>
void advance_electric(const Grid<T>& fields, const Grid<T>& sources, const Box& box,
                      const Point& courant, const Point& spacing);

/// For one node and a whole step: three sweeps that read and write it, and one that reads its
/// sources.
constexpr Work yee_work(double number_bytes) {
  return {.flops = 2 * 18 + 24, .bytes = (3 * 2 * field_width + source_width) * number_bytes};
}

}  // namespace ridgepoint::pic

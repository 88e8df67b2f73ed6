// The V-list's transforms on the device, for all the groups of a batch at once.
//
// A signal fills only the surface of an m^3 corner of its grid, and the grid's side of 2 m - 1 is
// small and often prime. So a team takes one signal through three dense products, one along each
// axis, that leave out the zeros. Neither way is normalised.
#pragma once

#include "common/parallel/views.hpp"
#include "miniapps/pvfmm_vlist/kernels/hadamard.hpp"

namespace ridgepoint::fmm {

/// Up to eight siblings.
struct GroupOfBoxes {
  Index slot;               ///< of their spectra
  std::array<int, 8> rows;  ///< of their surfaces; -1 for a box that takes no part
};

struct TeamTransforms {
  explicit TeamTransforms(const SpectrumLayout& spectra);

  // Defined for float and double. The spectrum of a box that takes no part becomes zero.
  template <class Real>
  void forward(const DeviceView<GroupOfBoxes>& groups, const double* densities,
               Real* spectra) const;
  template <class Real>
  void add_inverse(const DeviceView<GroupOfBoxes>& groups, const Real* spectra,
                   double* check_values) const;

  SpectrumLayout layout;
  DeviceView<int> points;               ///< [z][y][x]: the number on the surface, or -1 inside it
  DeviceView<Complex<double>> factors;  ///< [place][frequency]: exp(-2 pi i place frequency / grid)
};

}  // namespace ridgepoint::fmm

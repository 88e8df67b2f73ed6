// The far field in a periodic brick: M2L from every cell and all its images to every cell.
//
// The tree sums what comes from a cell's 27 neighbours, across the brick's faces too. All the rest
// is one convolution in six dimensions: three count the cells, which repeat, and three the points
// of the lattice on a cell's surface. Its kernel is Ewald's, less those 27 neighbours.
//
// For Laplace, the uniform background adds (2 pi / 3 V) r^2 to that kernel, where V is the brick's
// volume. Equivalent densities cannot stand for this term, so it is left to background.hpp.
#pragma once

#include <fftw3.h>

#include <complex>
#include <memory>
#include <span>
#include <vector>

#include "miniapps/pvfmm_vlist/kernels/quantity.hpp"

namespace ridgepoint::fmm {

struct EwaldSplit;

class CellSum {
 public:
  /// `shape` holds the sides of a cell of width 1.
  CellSum(Quantity quantity, int order, const Point& shape, const Index3& cells);

  /// From multipoles to check values, in place. Both are [cell][point][component], with x fastest.
  void operator()(std::span<double> values);

 private:
  using Plan = std::unique_ptr<std::remove_pointer_t<fftw_plan>, void (*)(fftw_plan)>;

  [[nodiscard]] Index lattice_place(const Index3& steps) const;
  [[nodiscard]] Index frequencies_of_a_cell() const { return grid_ * grid_ * (grid_ / 2 + 1); }
  [[nodiscard]] std::vector<double> near_spectrum(const EwaldSplit& split, int a, int b);
  void add_fourier_series(const EwaldSplit& split, Index cell_mode);

  int order_;
  int components_;
  Index grid_;  ///< points on each axis of the lattice, padded so that it does not wrap round
  Point shape_;
  Box cells_;
  std::vector<double> values_;  ///< [cell][z][y][x]
  std::vector<std::complex<double>> spectrum_;
  Plan forward_;
  Plan inverse_;
  /// By tensor component. The kernel is even, so its spectrum is real.
  std::vector<std::vector<double>> kernel_;
};

}  // namespace ridgepoint::fmm

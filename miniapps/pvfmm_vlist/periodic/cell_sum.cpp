#include "miniapps/pvfmm_vlist/periodic/cell_sum.hpp"

#include "common/parallel/threads.hpp"
#include "miniapps/pvfmm_vlist/kernels/green.hpp"
#include "miniapps/pvfmm_vlist/kernels/spectra.hpp"
#include "miniapps/pvfmm_vlist/operators/matrix.hpp"
#include "miniapps/pvfmm_vlist/operators/surface.hpp"
#include "miniapps/pvfmm_vlist/periodic/ewald.hpp"

namespace ridgepoint::fmm {
namespace {

/// Both parts of the kernel are dropped where their exponent is below -depth^2.
constexpr double ewald_depth = 6;

double component_of(const EwaldSplit& split, const Isotropic& kernel, const Point& d, int a,
                    int b) {
  return (a == b ? kernel.a : 0) + (split.stokes ? kernel.b * d[a] * d[b] : 0);
}

/// Along one axis, the modes of the Fourier series that look alike from cell to cell.
struct AliasedModes {
  AliasedModes(Index cell_mode, Index cells, double side, double highest_wavenumber, int order,
               Index grid, Index frequencies) {
    constexpr double turn = 2 * std::numbers::pi;
    const auto most = static_cast<Index>(highest_wavenumber * side / turn) + 1;
    to_lattice = Matrix(2 * most + 1, frequencies);
    for (Index n = 0; n <= 2 * most; ++n) {
      const double per_cell = static_cast<double>(n - most) +
                              static_cast<double>(cell_mode) / static_cast<double>(cells);
      wavenumbers.push_back(turn * per_cell / side);
      for (Index f = 0; f < frequencies; ++f) {
        const double per_step = per_cell * inner_surface / (order - 1) -
                                static_cast<double>(f) / static_cast<double>(grid);
        double sum = 1;
        for (int step = 1; step < order; ++step) sum += 2 * std::cos(turn * per_step * step);
        to_lattice(n, f) = sum / static_cast<double>(grid);
      }
    }
  }

  std::vector<double> wavenumbers;
  Matrix to_lattice;  ///< each mode's discrete Fourier transform on the lattice
};

/// Applies a matrix along the fastest axis of an array, and makes that axis the slowest.
Matrix along_first_axis(Matrix array, const Matrix& matrix) {
  array.rows = matrix.rows;
  array.columns = std::ssize(array.values) / matrix.rows;
  Matrix result(array.columns, matrix.columns);
  multiply(array, Transposed::yes, {matrix.values.data(), matrix.rows}, matrix.columns,
           {result.values.data(), result.rows});
  return result;
}

}  // namespace

CellSum::CellSum(Quantity quantity, int order, const Point& shape, const Index3& cells)
    : order_(order),
      components_(density_components(quantity)),
      grid_(2 * Index{order}),
      shape_(shape),
      cells_(box_of(cells)),
      values_(cells_.size() * grid_ * grid_ * grid_),
      spectrum_(cells_.size() * frequencies_of_a_cell()),
      forward_(nullptr, fftw_destroy_plan),
      inverse_(nullptr, fftw_destroy_plan) {
  std::array<int, 6> extents{};
  for (int n = 0; n < 6; ++n) extents[n] = static_cast<int>(n < 3 ? cells[2 - n] : grid_);
  auto* const spectrum = reinterpret_cast<fftw_complex*>(spectrum_.data());
  forward_.reset(fftw_plan_dft_r2c(6, extents.data(), values_.data(), spectrum, FFTW_ESTIMATE));
  inverse_.reset(fftw_plan_dft_c2r(6, extents.data(), spectrum, values_.data(), FFTW_ESTIMATE));

  // The short part then ends before the nearest cell that is no neighbour.
  const EwaldSplit split{quantity == Quantity::velocity,
                         ewald_depth / ((2 - inner_surface) * std::ranges::min(shape))};
  for (int b = 0; b < components_; ++b) {
    for (int a = 0; a <= b; ++a) kernel_.push_back(near_spectrum(split, a, b));
  }
  parallel_tasks("cell_kernel", cells_.size(),
                 [&](Index mode) { add_fourier_series(split, mode); });
}

/// Negative steps wrap round.
Index CellSum::lattice_place(const Index3& steps) const {
  const auto wrapped = [&](int axis) { return steps[axis] + (steps[axis] < 0 ? grid_ : 0); };
  return wrapped(0) + grid_ * (wrapped(1) + grid_ * wrapped(2));
}

/// Of what has to be taken from the Fourier series: the neighbours' smooth parts, and the
/// background's term.
std::vector<double> CellSum::near_spectrum(const EwaldSplit& split, int a, int b) {
  const double volume = static_cast<double>(cells_.size()) * shape_[0] * shape_[1] * shape_[2];
  const double curvature = split.stokes ? 0 : 2 * std::numbers::pi / (3 * volume);
  const Index cell_pitch = grid_ * grid_ * grid_;
  std::ranges::fill(values_, 0.0);
  for_each_point(lattice_steps(order_), [&](const Index3& steps) {
    double* const value = &values_[lattice_place(steps)];
    const double background = curvature * squared_length(lattice_offset(order_, shape_, {}, steps));
    for (Index cell = 0; cell < cells_.size(); ++cell) value[cell * cell_pitch] = -background;
    for (int direction = 0; direction < 27; ++direction) {
      Index3 cell = direction_step(direction);
      const Point d = lattice_offset(order_, shape_, cell, steps);
      for (int axis = 0; axis < 3; ++axis)
        cell[axis] = (cell[axis] + cells_.hi[axis]) % cells_.hi[axis];
      value[cells_.offset(cell) * cell_pitch] -=
          component_of(split, split.smooth(std::sqrt(squared_length(d))), d, a, b);
    }
  });
  fftw_execute(forward_.get());
  std::vector<double> spectrum(spectrum_.size());
  for (std::size_t n = 0; n < spectrum.size(); ++n)
    spectrum[n] = spectrum_[n].real() / static_cast<double>(values_.size());
  return spectrum;
}

/// For one frequency of the cells. The sum over the modes separates into one for each axis.
void CellSum::add_fourier_series(const EwaldSplit& split, Index cell_mode) {
  const double volume = static_cast<double>(cells_.size()) * shape_[0] * shape_[1] * shape_[2];
  const double highest = 2 * split.alpha * ewald_depth;
  const auto modes_on = [&](int axis) {
    return AliasedModes(cells_.point(cell_mode)[axis], cells_.hi[axis], shape_[axis], highest,
                        order_, grid_, axis == 0 ? grid_ / 2 + 1 : grid_);
  };
  const std::array modes{modes_on(0), modes_on(1), modes_on(2)};
  const Box all = box_of({std::ssize(modes[0].wavenumbers), std::ssize(modes[1].wavenumbers),
                          std::ssize(modes[2].wavenumbers)});
  std::vector<Matrix> coefficients(kernel_.size(), Matrix(all.size(), 1));
  for_each_point(all, [&](const Index3& at) {
    const Point k{modes[0].wavenumbers[at[0]], modes[1].wavenumbers[at[1]],
                  modes[2].wavenumbers[at[2]]};
    if (squared_length(k) > highest * highest) return;
    const Isotropic kernel = split.fourier(squared_length(k));
    for (int b = 0; b < components_; ++b) {
      for (int a = 0; a <= b; ++a)
        coefficients[tensor_component(a, b)](all.offset(at), 0) =
            component_of(split, kernel, k, a, b);
    }
  });
  for (std::size_t c = 0; c < kernel_.size(); ++c) {
    Matrix array = std::move(coefficients[c]);
    for (const AliasedModes& axis : modes)
      array = along_first_axis(std::move(array), axis.to_lattice);
    double* entry = &kernel_[c][cell_mode * frequencies_of_a_cell()];
    for (const double value : array.values) *entry++ += value / volume;
  }
}

void CellSum::operator()(std::span<double> values) {
  const std::vector<Index3> lattice = surface_lattice(order_);
  const auto for_each_value = [&](int component, auto visit) {
    double* value = &values[component];
    for (Index cell = 0; cell < cells_.size(); ++cell) {
      for (Index n = 0; n < std::ssize(lattice); ++n) {
        visit(value[(cell * std::ssize(lattice) + n) * components_],
              values_[cell * grid_ * grid_ * grid_ + lattice_place(lattice[n])]);
      }
    }
  };
  std::vector<std::vector<std::complex<double>>> sources(components_);
  for (int b = 0; b < components_; ++b) {
    std::ranges::fill(values_, 0.0);
    for_each_value(b, [](double density, double& on_grid) { on_grid = density; });
    fftw_execute(forward_.get());
    sources[b] = spectrum_;
  }
  for (int a = 0; a < components_; ++a) {
    std::ranges::fill(spectrum_, 0.0);
    for (int b = 0; b < components_; ++b) {
      const std::vector<double>& kernel = kernel_[tensor_component(a, b)];
      for (std::size_t n = 0; n < kernel.size(); ++n) spectrum_[n] += kernel[n] * sources[b][n];
    }
    fftw_execute(inverse_.get());
    for_each_value(a, [](double& check_value, double on_grid) { check_value = on_grid; });
  }
}

}  // namespace ridgepoint::fmm

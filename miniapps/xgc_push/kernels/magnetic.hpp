// The magnetic field at a point. `Real` is a number or a pack of them, and both round alike.
#pragma once

#include <array>
#include <cmath>

#include "common/simd/scalar.hpp"
#include "miniapps/xgc_push/equilibrium/equilibrium.hpp"

namespace ridgepoint::xgc {

/// A cell of the flux map, and the place in it. Beyond the map, the cells of its rim go on.
template <class Real>
struct Cell {
  Real number, x, y;
};

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Cell<Real> cell_of(const FluxGrid& map, Real r, Real z) {
  using std::floor;
  const Real x = (r - Real(map.low.r)) * Real(map.cells_per_r);
  const Real y = (z - Real(map.low.z)) * Real(map.cells_per_z);
  const Real column = floor(clamped(x, Real(0), Real(map.last_column)));
  const Real row = floor(clamped(y, Real(0), Real(map.last_row)));
  return {mul_add(row, Real(map.row_length), column), x - column, y - row};
}

/// A cubic's value, slope and half its second derivative, by Horner's rule three times over.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION std::array<Real, 3> horner(Real c0, Real c1, Real c2, Real c3, Real t) {
  const Real a = mul_add(c3, t, c2);
  const Real b = mul_add(a, t, c1);
  const Real slope_part = mul_add(c3, t, a);
  return {mul_add(b, t, c0), mul_add(slope_part, t, b), mul_add(c3, t, slope_part)};
}

/// psi, and its derivatives by R and Z.
template <class Real>
struct Flux {
  Real value, r, z, rr, rz, zz;
};

/// `row(j)` gives the cell's four coefficients of y^j.
template <class Real, class Row>
KOKKOS_FORCEINLINE_FUNCTION Flux<Real> flux_in(const FluxGrid& map, const Cell<Real>& cell,
                                               Row row) {
  // The rows are folded in as they come, so few values are live at a time.
  const auto across = [&](int j) {
    const auto c = row(j);
    return horner(c[0], c[1], c[2], c[3], cell.x);
  };
  auto [value, x, half_xx] = across(3);
  Real y = value;
  Real xy = x;
  Real half_yy = value;
  RIDGEPOINT_UNROLL(3)
  for (int j = 2; j >= 0; --j) {
    const std::array<Real, 3> next = across(j);
    value = mul_add(value, cell.y, next[0]);
    x = mul_add(x, cell.y, next[1]);
    half_xx = mul_add(half_xx, cell.y, next[2]);
    if (j > 0) y = mul_add(y, cell.y, value);
    if (j > 0) xy = mul_add(xy, cell.y, x);
    if (j > 1) half_yy = mul_add(half_yy, cell.y, y);
  }
  return {value,
          x * Real(map.cells_per_r),
          y * Real(map.cells_per_z),
          half_xx * Real(map.scale_rr),
          xy * Real(map.scale_rz),
          half_yy * Real(map.scale_zz)};
}

template <class Memory>
KOKKOS_INLINE_FUNCTION Flux<double> flux_at(const EquilibriumIn<Memory>& map, Place at) {
  const Cell<double> cell = cell_of(map, at.r, at.z);
  const double* const coefficients = map.cells[static_cast<int>(cell.number)].coefficients.data();
  return flux_in(map, cell, [&](int j) { return coefficients + 4 * j; });
}

/// A piece of F(psi), and the place in it.
template <class Real>
struct Piece {
  Real number, t;
};

template <class Real, class Memory>
KOKKOS_FORCEINLINE_FUNCTION Piece<Real> piece_of(const EquilibriumIn<Memory>& map, Real psi) {
  using std::floor;
  const Real t = mul_add(psi - Real(map.psi_axis), Real(map.pieces_per_psi), Real(1));
  const Real number = floor(clamped(t, Real(0), Real(map.last_piece)));
  return {number, t - number};
}

/// F = R B_phi, and dF / dpsi.
template <class Real>
struct Toroidal {
  Real f, slope;
};

template <class Real, class Coefficients>
KOKKOS_FORCEINLINE_FUNCTION Toroidal<Real> toroidal_in(const FluxGrid& map, const Coefficients& c,
                                                       Real t) {
  const Real a = mul_add(c[3], t, c[2]);
  const Real b = mul_add(a, t, c[1]);
  return {mul_add(b, t, c[0]), mul_add(mul_add(c[3], t, a), t, b) * Real(map.pieces_per_psi)};
}

template <class Memory>
KOKKOS_INLINE_FUNCTION Toroidal<double> toroidal_at(const EquilibriumIn<Memory>& map, double psi) {
  const Piece<double> piece = piece_of(map, psi);
  return toroidal_in(map, map.pieces[static_cast<int>(piece.number)], piece.t);
}

template <class Real>
struct Vector {
  Real r, phi, z;
};

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real dot(const Vector<Real>& a, const Vector<Real>& b) {
  return mul_add(a.r, b.r, mul_add(a.phi, b.phi, a.z * b.z));
}

template <class Real>
struct Magnetic {
  Vector<Real> b, curl;
  Real size, inverse_size;
  Real pull_r, pull_z;  ///< B grad B
  Real inverse_r;
};

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Magnetic<Real> magnetic_of(const Flux<Real>& psi,
                                                       const Toroidal<Real>& f, Real r) {
  using std::sqrt;
  const Real inverse = Real(1) / r;
  const Vector<Real> b{-(psi.z * inverse), f.f * inverse, psi.r * inverse};
  const Real square = dot(b, b);
  const Real size = sqrt(square);
  const Real twist = b.phi * f.slope;
  return {.b = b,
          .curl = {f.slope * b.r, (b.z - psi.rr - psi.zz) * inverse, f.slope * b.z},
          .size = size,
          .inverse_size = Real(1) / size,
          .pull_r =
              mul_add(b.z, psi.rr, mul_sub(b.r, psi.rz, mul_add(twist, psi.r, -square))) * inverse,
          .pull_z = mul_add(b.z, psi.rz, mul_sub(b.r, psi.zz, twist * psi.z)) * inverse,
          .inverse_r = inverse};
}

}  // namespace ridgepoint::xgc

// The pseudo-spectral analytical time-domain solver (PSATD), for one Fourier mode: Maxwell's
// equations are integrated exactly over a step in which the current is constant (Haber and others,
// 1973). Derivatives of finite order keep it local, so that subdomains with guards can each have
// their own transforms (Vincenti and Vay, 2016).
#pragma once

#include <Kokkos_Complex.hpp>

#include "miniapps/pic_deposit/config/config.hpp"
#include "miniapps/pic_deposit/exchange/guards.hpp"

namespace ridgepoint::pic {

using Complex = Kokkos::complex<double>;

/// One wave number along one axis.
struct Wave {
  /// c dt times the derivative from nodes to the staggered points above them. That from the
  /// staggered points back is minus its conjugate.
  Complex derivative;
  /// From a flow to J dt / eps0. Esirkepov's flows conserve charge with Yee's differences; this
  /// factor makes them do so with the solver's derivative.
  double current = 0;
};

/// A staggered derivative of this order over that of order 2, for a wave with this phase a cell.
double gain_over_yee(int order, double phase);

/// For a transform of so many points, in its order.
std::vector<Wave> waves(const Config& config, int axis, Index points);

/// E, c B, and the flows.
using Mode = std::array<Complex, field_components + 3>;

KOKKOS_INLINE_FUNCTION Vector<Complex> cross(const Vector<Complex>& a, const Vector<Complex>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

KOKKOS_INLINE_FUNCTION Complex dot(const Vector<Complex>& a, const Vector<Complex>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// With theta = c |k| dt, j = J dt / eps0, and d+ and d- the two derivatives:
//   E' = cos E + sinc (d- x B - j) + d+ (rest d- . j - versine d- . E)
//   B' = cos B + d+ x (versine j - sinc E) - versine d- (d+ . B)
KOKKOS_INLINE_FUNCTION void advance_mode(const Vector<Wave>& wave, Mode& mode) {
  Vector<Complex> up, down, e, b, j;
  double theta_squared = 0;
  for (int a = 0; a < 3; ++a) {
    up[a] = wave[a].derivative;
    down[a] = -Kokkos::conj(up[a]);
    e[a] = mode[a], b[a] = mode[3 + a], j[a] = wave[a].current * mode[6 + a];
    theta_squared += up[a].real() * up[a].real() + up[a].imag() * up[a].imag();
  }
  const double half = std::sqrt(theta_squared) / 2;
  const double half_sinc = half > 0 ? std::sin(half) / half : 1;
  const double sinc = half_sinc * std::cos(half);
  const double versine = half_sinc * half_sinc / 2;  // (1 - cos) / theta^2
  const double cosine = 1 - versine * theta_squared;
  const double rest = half > 0 ? (1 - sinc) / theta_squared : 0;

  const Vector<Complex> curl_b = cross(down, b);
  const Vector<Complex> curl_e = cross(
      up,
      {versine * j[0] - sinc * e[0], versine * j[1] - sinc * e[1], versine * j[2] - sinc * e[2]});
  const Complex along_e = rest * dot(down, j) - versine * dot(down, e);
  const Complex along_b = -versine * dot(up, b);
  for (int a = 0; a < 3; ++a) {
    mode[a] = cosine * e[a] + sinc * (curl_b[a] - j[a]) + up[a] * along_e;
    mode[3 + a] = cosine * b[a] + curl_e[a] + down[a] * along_b;
  }
}

/// The guards that give the deck's accuracy. An axis that they would cover anyway is taken whole,
/// which is exact.
std::array<Depth, 3> spectral_guards(const Config& config, const Decomposition& ranks);

}  // namespace ridgepoint::pic

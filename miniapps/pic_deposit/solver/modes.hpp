// The pseudo-spectral analytical time-domain solver (PSATD), for one Fourier mode: Maxwell's
// equations are integrated exactly over a step in which the current is constant (Haber and others,
// 1973). Derivatives of finite order keep it local, so that subdomains with guards can each have
// their own transforms (Vincenti and Vay, 2016).
#pragma once

#include <complex>

#include "miniapps/pic_deposit/config/config.hpp"
#include "miniapps/pic_deposit/exchange/guards.hpp"

namespace ridgepoint::pic {

using Complex = std::complex<double>;

/// One wave number along one axis.
struct Wave {
  /// c dt times the derivative from nodes to the staggered points above them. That from the
  /// staggered points back is minus its conjugate.
  Complex derivative;
  /// From a flow to J dt / eps0. Esirkepov's flows conserve charge with Yee's differences; this
  /// factor makes them do so with the solver's derivative.
  double current = 0;
};

/// For a transform of so many points, in its order.
std::vector<Wave> waves(const Config& config, int axis, Index points);

/// E, c B, and the flows.
using Mode = std::array<Complex, field_components + 3>;

void advance_mode(const Vector<Wave>& wave, Mode& mode);

/// The guards that give the deck's accuracy. An axis that they would cover anyway is taken whole,
/// which is exact.
std::array<Depth, 3> spectral_guards(const Config& config, const Decomposition& ranks);

}  // namespace ridgepoint::pic

// The staggered derivative next to a boundary, where its stencil would reach outside.
//
//     boundary
//        o   x   o   x   o   x   o          o: whole points, at f = 0, 1, 2, ...
//        0   0   1   1   2   2   3          x: half points, at n + 1/2
//
// One matrix W gives both derivatives. With the weights of a quadrature on each set of points,
//
//     du/dz at half point n  =  sum over f of W(n, f) u(f) / half_weight(n)
//     dv/dz at whole point f = -sum over n of W(n, f) v(n) / whole_weight(f),   if v = 0 at the
//     boundary.
//
// This is *summation by parts*: the discrete energy is conserved whatever W is, so the scheme is
// stable and reciprocal. The first few rows and weights are fitted so that both derivatives are
// also accurate for long waves. At order 6 and up, the speed of a surface wave then converges at
// about fourth order, where mirror images give second order.
#pragma once

#include <vector>

#include "common/base/box.hpp"

namespace ridgepoint::iwave {

inline constexpr int longest_closure = 6;

class Closure {
 public:
  /// With `length` fitted rows. With none, it is the usual stencil, cut off at the boundary.
  Closure(int radius, int length);

  /// W(n, f). Like the usual stencil, it is 0 unless n - R < f <= n + R.
  [[nodiscard]] double operator()(Index n, Index f) const;

  [[nodiscard]] double half_weight(Index n) const { return n < length_ ? half_weights_[n] : 1; }
  [[nodiscard]] double whole_weight(Index f) const { return f < length_ ? whole_weights_[f] : 1; }

  /// The usual stencil, for any n and f.
  [[nodiscard]] double usual(Index n, Index f) const;

 private:
  void fit();

  std::vector<double> coefficients_;
  Index length_;
  std::vector<double> changes_;  ///< to the usual stencil: [n][f]
  std::vector<double> half_weights_;
  std::vector<double> whole_weights_;
};

/// The relative error in the speed of a surface wave with the wavenumber k, from k h. It is a fit
/// to the eigenvalues of the discrete Rayleigh wave.
double surface_wave_error(int radius, double phase_a_cell);

}  // namespace ridgepoint::iwave

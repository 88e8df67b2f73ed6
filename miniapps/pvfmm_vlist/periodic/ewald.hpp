// Ewald's splitting of the periodic kernels, with conducting boundaries; for Stokes, Hasimoto's.
//
// The sum over all images converges slowly or not at all. So the kernel is split into a *short*
// part, which falls like exp(-(alpha r)^2) and is summed over the nearest images, and a *smooth*
// part, which is summed as a Fourier series. The series leaves out the wave vector 0. That balances
// a net charge by a uniform background, and a net force by a uniform gradient of the pressure.
// Factors are as in green.hpp.
#pragma once

#include <cmath>
#include <numbers>

#include "miniapps/pvfmm_vlist/kernels/direct.hpp"

namespace ridgepoint::fmm {

/// For Stokes, the tensor a I + b d d^T, where d is a distance or a wave vector. For Laplace the
/// kernel is a, and its gradient in space is -b d.
struct Isotropic {
  double a;
  double b;
};

struct EwaldSplit {
  bool stokes;
  double alpha;

  /// The kernel less its short part, at the distance r.
  [[nodiscard]] Isotropic smooth(double r) const {
    const double bump = 2 * std::numbers::inv_sqrtpi * alpha * std::exp(-alpha * alpha * r * r);
    const double spread = r > 0 ? std::erf(alpha * r) / r : bump;
    return {stokes ? spread + bump : spread,
            r > 0 ? (spread - bump) / (r * r) : bump * alpha * alpha * 2 / 3};
  }

  /// The smooth part's Fourier coefficient times the volume, for a wave vector of that square.
  [[nodiscard]] Isotropic fourier(double k2) const {
    constexpr double pi = std::numbers::pi;
    // What the short part of Laplace's kernel would add to the mean, which is to be zero.
    if (k2 == 0) return {stokes ? 0 : -pi / (alpha * alpha), 0};
    const double exponent = k2 / (4 * alpha * alpha);
    const double a = (stokes ? 8 * pi * (1 + exponent) : 4 * pi) * std::exp(-exponent) / k2;
    return {a, -a / k2};
  }
};

/// Adds the field of the sources and all their images at the targets, leaving out terms below
/// `tolerance`. It has nothing in common with the tree, and runs on the calling thread.
void ewald_sum(Quantity quantity, const Point& period, double tolerance,
               std::span<const Point> targets, const Sources& sources, double* fields);

}  // namespace ridgepoint::fmm

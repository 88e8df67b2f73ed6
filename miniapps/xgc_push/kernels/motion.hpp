// The guiding-centre equations, and the stages of Runge and Kutta's classical rule:
//
//   rho = m v / (q B)     B* = B + rho curl B     f = E - (mu / q + (q / m) rho^2 B) grad B
//   dX/dt = (v B B* + f x B) / (B . B*)           drho/dt = B* . f / (B . B*)
//
// The variable that is stepped is the parallel speed v, not rho. A fast particle's rho follows
// every ripple of 1 / B along its path, and stepping over those costs it energy; its v hardly
// changes.
#pragma once

#include "common/instrument/region.hpp"
#include "miniapps/xgc_push/kernels/magnetic.hpp"
#include "miniapps/xgc_push/kernels/particle.hpp"

namespace ridgepoint::xgc {

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION State<Real> rates_of(const Magnetic<Real>& field,
                                                 const Vector<Real>& electric, Real v, Real mu,
                                                 Real planes_per_metre) {
  const Vector<Real>& b = field.b;
  const Real gyration = v * field.inverse_size;
  const Real rho = gyration * Real(1 / charge_over_mass);
  const Real mirror = mul_add(gyration, rho, mu * field.inverse_size);
  const Vector<Real> f{mul_sub(mirror, field.pull_r, electric.r), electric.phi,
                       mul_sub(mirror, field.pull_z, electric.z)};
  const Vector<Real> star{mul_add(rho, field.curl.r, b.r), mul_add(rho, field.curl.phi, b.phi),
                          mul_add(rho, field.curl.z, b.z)};
  const Real scale = Real(1) / dot(b, star);
  const Real stream = v * field.size;
  const Real r = mul_add(stream, star.r, mul_sub(f.z, b.phi, f.phi * b.z));
  const Real phi = mul_add(stream, star.phi, mul_sub(f.r, b.z, f.z * b.r));
  const Real z = mul_add(stream, star.z, mul_sub(f.phi, b.r, f.r * b.phi));
  // dv/dt = (q / m) B drho/dt + (v / B) dB/dt
  const Real climb = mul_add(r, field.pull_r, z * field.pull_z) * field.inverse_size;
  return {r * scale, phi * planes_per_metre * scale, z * scale,
          mul_add(Real(charge_over_mass) * field.size, dot(star, f), gyration * climb) * scale};
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION State<Real> moved(const State<Real>& from, const State<Real>& rate,
                                              double time) {
  const Real t(time);
  return {mul_add(t, rate.r, from.r), mul_add(t, rate.turn, from.turn), mul_add(t, rate.z, from.z),
          mul_add(t, rate.v, from.v)};
}

/// Shares of a step: of a stage's rates in the result, and to where the next stage looks.
inline constexpr std::array stage_weights{1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6};
inline constexpr std::array stage_reaches{0.5, 0.5, 1.0};

/// One particle and one step of four stages. A division or a root is one flop; searches are none.
inline constexpr double flops_a_step = 1484;

/// A particle is read and written once for all its sub-cycles. The fields mostly stay in the
/// caches.
constexpr Work push_work(double subcycles) {
  return {.flops = flops_a_step * subcycles, .bytes = 2 * sizeof(Particle)};
}

}  // namespace ridgepoint::xgc

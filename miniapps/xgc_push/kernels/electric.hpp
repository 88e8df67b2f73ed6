// The electric field at a point, from the planes on either side of it.
//
// The field line through the point has a foot on each plane. There the potential and its slope
// along the line are linear in a triangle, and between the feet the potential is Hermite's cubic.
// E is the gradient of that, so a particle keeps its energy. Toroidal distances are in planes.
#pragma once

#include "miniapps/xgc_push/kernels/magnetic.hpp"
#include "miniapps/xgc_push/mesh/frame.hpp"

namespace ridgepoint::xgc {

/// How far R and Z move along the field line in one plane, and the derivatives of that by R and Z.
template <class Real>
struct Line {
  Real r, z;
  Real r_by_r, r_by_z, z_by_r, z_by_z;
  Real bend_r, bend_z;  ///< half its derivative along the line
};

/// The line goes by (-psi_Z, psi_R) R / F for each radian. Planes are `spacing` radians apart.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Line<Real> line_of(const Flux<Real>& psi, const Toroidal<Real>& f,
                                               Real r, double spacing) {
  const Real inverse = Real(1) / f.f;
  const Real per_r = Real(spacing) * inverse;
  const Real k = r * per_r;
  const Real fall = k * f.slope * inverse;
  const Real k_r = mul_sub(fall, psi.r, per_r);
  const Real k_z = -(fall * psi.z);
  const Real mixed = k * psi.rz;
  Line<Real> line{.r = -(k * psi.z),
                  .z = k * psi.r,
                  .r_by_r = -mul_add(k_r, psi.z, mixed),
                  .r_by_z = -mul_add(k_z, psi.z, k * psi.zz),
                  .z_by_r = mul_add(k_r, psi.r, k * psi.rr),
                  .z_by_z = mul_add(k_z, psi.r, mixed)};
  line.bend_r = Real(0.5) * mul_add(line.r_by_r, line.r, line.r_by_z * line.z);
  line.bend_z = Real(0.5) * mul_add(line.z_by_r, line.r, line.z_by_z * line.z);
  return line;
}

template <class Real>
struct Foot {
  Real plane;  ///< counted on past a whole turn
  Real ahead;  ///< of the point: from -1 to 1
  Real r, z;
};

/// On the nearest even plane, or on the nearest odd one. Named so, a foot stays where it is when
/// the particle passes through its plane.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Foot<Real> foot_of(const Line<Real>& line, Real r, Real turn, Real z,
                                               int parity) {
  using std::floor;
  const Real pair = floor(mul_add(turn, Real(0.5), Real(0.5 * (1 - parity))));
  const Real plane = mul_add(pair, Real(2), Real(parity));
  const Real ahead = plane - turn;
  return {plane, ahead, mul_add(mul_add(line.bend_r, ahead, line.r), ahead, r),
          mul_add(mul_add(line.bend_z, ahead, line.z), ahead, z)};
}

/// A value at corner 0, and how much higher it is at the other two.
template <class Real>
struct Linear {
  Real base, first, second;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Real at(const Weights<Real>& w) const {
    return mul_add(w.first, first, mul_add(w.second, second, base));
  }
};

/// A triangle on one plane. Outside the mesh it is all zero.
template <class Real>
struct Facet {
  Frame<Real> frame;
  Linear<Real> potential, slope;
};

/// Of the potential: by R, by Z, and along the field line.
template <class Real>
struct Gradient {
  Real r, z, along;
};

/// Hermite's weights of a foot's potential and of its slope.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION std::array<Real, 2> hermite(Real ahead) {
  using std::abs;
  const Real near = Real(1) - abs(ahead);
  const Real square = near * near;
  return {square * mul_sub(Real(2), near, Real(3)), -(square * ahead)};
}

/// One foot's part. A step across the field at the point is a slightly sheared step at the foot.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Gradient<Real> gradient_from(const Facet<Real>& facet,
                                                         const Foot<Real>& foot,
                                                         const Line<Real>& line) {
  using std::abs;
  const auto& [frame, potential, slope] = facet;
  const Weights<Real> w = weights_in(frame, foot.r, foot.z);
  const auto [of_potential, of_slope] = hermite(foot.ahead);
  const Real first = mul_add(of_potential, potential.first, of_slope * slope.first);
  const Real second = mul_add(of_potential, potential.second, of_slope * slope.second);
  const Real r = mul_add(first, frame.first_r, second * frame.second_r);
  const Real z = mul_add(first, frame.first_z, second * frame.second_z);
  const Real far = abs(foot.ahead);
  return {mul_add(foot.ahead, mul_add(line.r_by_r, r, line.z_by_r * z), r),
          mul_add(foot.ahead, mul_add(line.r_by_z, r, line.z_by_z * z), z),
          (Real(1) - far) * mul_add(Real(6) * foot.ahead, potential.at(w),
                                    mul_sub(Real(3), far, Real(1)) * slope.at(w))};
}

/// `per_metre` is the planes in a metre along phi.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Vector<Real> electric_of(const Gradient<Real>& even,
                                                     const Gradient<Real>& odd,
                                                     const Line<Real>& line, Real per_metre) {
  const Real r = even.r + odd.r;
  const Real z = even.z + odd.z;
  return {-r, mul_add(line.r, r, mul_add(line.z, z, -(even.along + odd.along))) * per_metre, -z};
}

}  // namespace ridgepoint::xgc

// An update at one point, in scalar code that a GPU can run.
#pragma once

#include "miniapps/iwave_asg/kernels/physics.hpp"
#include "miniapps/iwave_asg/kernels/system/laws.hpp"

namespace ridgepoint::iwave {

/// A term's difference of the samples `f(1 - R)` to `f(R)`, without the absorbing layers.
template <class Real, class Samples>
KOKKOS_FORCEINLINE_FUNCTION Real plain_difference(const Update<Real>& u, const Term<Real>& term,
                                                  int radius, const Index3& at, Samples f) {
  const Real* const weights = term.special.at(at[0], at[1], at[2]);
  if (weights != nullptr) return weighted_difference<Real>(radius, weights, f);
  return staggered_difference(radius, u.ratio, f);
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real plain_difference(const Update<Real>& u, const Term<Real>& term,
                                                  int radius, const Index3& at) {
  const Real* const behind = term.samples(u.offset(at[0], at[1], at[2]));
  return plain_difference(u, term, radius, at, [&](int m) { return behind[m * term.stride]; });
}

/// A difference, stretched if the point lies in one of the layers across the term's axis.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Real stretched(Real plain, const Term<Real>& term, const Index3& at) {
  const int axis = term.axis;
  const Index index = axis == 0 ? at[0] : axis == 1 ? at[1] : at[2];
  if (!term.slots.contains(index)) return plain;
  const Index slot = term.slots.slot(index);
  Real& memory =
      term.memory(axis == 0 ? slot : at[0], axis == 1 ? slot : at[1], axis == 2 ? slot : at[2]);
  return absorb(plain, memory, term.decay[slot], term.gain[slot]);
}

/// All that follows the plain differences.
template <class Real>
struct FinishPoint {
  const Update<Real>& u;
  const Index3& at;
  const std::array<Real, 3>& plain;

  template <class Kind>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Kind /*kind*/) const {
    std::array<Real, 3> differences{};
    RIDGEPOINT_UNROLL(3)
    for (int n = 0; n < Kind::terms; ++n) differences[n] = stretched(plain[n], u.terms[n], at);
    const Index offset = u.offset(at[0], at[1], at[2]);
    Laws<Real, Real>(u, offset).template apply<Kind>(differences, u.has_surface && at[2] == 0);
    if (u.sponge[0] == nullptr) return;
    const Real kept = u.sponge[0][at[0]] * (u.sponge[1][at[1]] * u.sponge[2][at[2]]);
    for (int n = 0; n < targets_of(Kind::law); ++n)
      u.targets[n][offset] = u.targets[n][offset] * kept;
  }
};

/// On a CPU it is kept out of line, or every kernel would compile all the laws again.
template <class Real>
#ifndef RIDGEPOINT_GPU
[[gnu::noinline]]
#endif
KOKKOS_INLINE_FUNCTION void finish_point(const Update<Real>& u, const Index3& at,
                                         const std::array<Real, 3>& plain) {
  specialise_law(u, FinishPoint<Real>{u, at, plain});
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION void update_point(const Update<Real>& u, const Index3& at) {
  std::array<Real, 3> plain{};
  for (int n = 0; n < u.term_count; ++n) plain[n] = plain_difference(u, u.terms[n], u.radius, at);
  finish_point(u, at, plain);
}

}  // namespace ridgepoint::iwave

// The particles' energy at the fields' time, which is half a push ahead of their momenta.
#pragma once

#include "miniapps/pic_deposit/kernels/boris.hpp"
#include "miniapps/pic_deposit/kernels/visit.hpp"

namespace ridgepoint::pic {

/// (gamma - 1) charge / response, which times eps0 V c dt / 2 is in J. A particle without a
/// response is immobile or has left the box, and does not count.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION double kinetic_term(const Vector<T>& u, double charge,
                                                double response) {
  const auto square = plus_square<double>(0, {u[0], u[1], u[2]});
  return (response == 0 ? 0 : square * charge) /
         ((1 + std::sqrt(1 + square)) * (response == 0 ? 1 : response));
}

/// The sum of those, with SIMD. Changes nothing.
template <class T>
double kinetic_sum(const Visit<T>& visit);

}  // namespace ridgepoint::pic

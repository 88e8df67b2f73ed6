// The particles' energy at the fields' time, which is half a push ahead of their momenta.
#pragma once

#include "miniapps/pic_deposit/kernels/visit.hpp"

namespace ridgepoint::pic {

/// The sum of (gamma - 1) charge / response, which times eps0 V c dt / 2 is in J. Changes nothing.
template <class T>
double kinetic_sum(const Visit<T>& visit);

}  // namespace ridgepoint::pic

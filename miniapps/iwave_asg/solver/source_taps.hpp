// What the sources add to the arrays in one step, for each unit of their wavelets.
//
// A force adds momentum, and a moment rate takes stress away. A volume source is a strain, so it
// goes through the material's law, and in a lossy one also into the memory variables.
#pragma once

#include <vector>

#include "miniapps/iwave_asg/setup/fields.hpp"

namespace ridgepoint::iwave {

template <class Real>
struct SourceTap {
  Index offset;  ///< of its point in the subdomain
  Index source;  ///< in Config::sources
  Real* value;   ///< on the device
  double weight;
};

/// Those in this rank's subdomain that follow a half step. Defined for float and double.
template <class Real>
std::vector<SourceTap<Real>> source_taps(const Problem& problem, const Fields<Real>& fields,
                                         Half half);

}  // namespace ridgepoint::iwave

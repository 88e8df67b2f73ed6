// Three nested loops over a block, on the calling thread.
#pragma once

#include <string_view>

#include "miniapps/stencil_idioms/kernels/traits.hpp"

namespace ridgepoint::idioms {

/// Defined for float and double.
template <class Real>
BlockKernel<Real> plain_kernel(std::string_view idiom, int loop);

}  // namespace ridgepoint::idioms

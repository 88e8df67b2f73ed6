// The spectra of the kernel between the inner surfaces of two boxes, for each offset between them.
#pragma once

#include "common/parallel/views.hpp"
#include "miniapps/pvfmm_vlist/kernels/quantity.hpp"
#include "miniapps/pvfmm_vlist/kernels/spectra.hpp"

namespace ridgepoint::fmm {

/// For boxes of width 1 and that shape, and with the transforms' normalisation in it. Defined for
/// float and double.
template <class Real>
HostView<Real> kernel_table(Quantity quantity, const SpectrumLayout& layout, const Point& shape);

}  // namespace ridgepoint::fmm

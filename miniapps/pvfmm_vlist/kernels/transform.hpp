// Between the surfaces of a group of siblings and their spectra. Neither way is normalised.
#pragma once

#include <array>
#include <memory>

#include "miniapps/pvfmm_vlist/kernels/spectra.hpp"

namespace ridgepoint::fmm {

/// Each box's values, as [point][component]; null for a box that takes no part.
using Surfaces = std::array<double*, 8>;

/// It holds scratch space, so each thread needs its own.
template <class Real>
class Transform {
 public:
  virtual ~Transform() = default;

  virtual void forward(const Surfaces& densities, Real* group) = 0;
  virtual void add_inverse(const Real* group, const Surfaces& check_values) = 0;
};

// Defined for float and double. Call them on the main thread.
template <class Real>
std::unique_ptr<Transform<Real>> fftw_transform(const SpectrumLayout& layout);
template <class Real>
std::unique_ptr<Transform<Real>> pruned_transform(const SpectrumLayout& layout);

}  // namespace ridgepoint::fmm

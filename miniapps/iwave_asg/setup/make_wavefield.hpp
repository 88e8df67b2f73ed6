// Allocates a rank's arrays and fills in the material, the layers and the initial state.
#pragma once

#include "miniapps/iwave_asg/kernels/wavefield.hpp"
#include "miniapps/iwave_asg/setup/model.hpp"
#include "miniapps/iwave_asg/setup/problem.hpp"

namespace ridgepoint::iwave {

template <class Real>
struct Material {
  Field<Real> bulk_modulus;
  Field<Real> buoyancy;
};

/// The block must cover the subdomain and one node more.
template <class Real>
Material<Real> make_material(const Problem& problem, const ModelBlock& model);

/// The state before the first step. It shares the material's arrays.
template <class Real>
Wavefield<Real> make_wavefield(const Problem& problem, const Material<Real>& material);

}  // namespace ridgepoint::iwave

// All that changes in a shot, on one rank, and the two forms in which the kernels get it.
#pragma once

#include <string>

#include "miniapps/iwave_asg/kernels/reading.hpp"
#include "miniapps/iwave_asg/kernels/wavefield.hpp"
#include "miniapps/iwave_asg/setup/material.hpp"

namespace ridgepoint::iwave {

/// Copies share their arrays. Defined for float and double.
template <class Real>
struct Fields {
  // The names are those in a checkpoint.
  struct Layers {
    std::string name;
    int axis;
    Damping<Real> damping;
  };
  struct Memory {
    std::string name;
    Field<Real> values;
  };

  /// Before the first step.
  Fields(const Problem& problem, const Material<Real>& of_material);

  /// For vx, vy, vz and the pressure.
  [[nodiscard]] Reading<Real> reading(Component component) const;

  /// For the divergence and the curl: an update without a law, whose terms add up to that.
  [[nodiscard]] Update<Real> derivative(const Problem& problem, Component component) const;

  Equation equation;
  Box box;  ///< from (0, 0, 0)
  Material<Real> material;
  std::vector<Field<Real>> values;  ///< by Equation::fields; empty where one does not exist
  std::vector<Layers> layers;       ///< of each derivative
  std::vector<Memory> relaxation;
  std::array<DeviceView<Real>, 3> sponge;

  System<Real> system;
  Wavefield<Real> wavefield;  ///< only if the equation has_ladder()
};

}  // namespace ridgepoint::iwave

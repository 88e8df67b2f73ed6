// What the model means for the time step.
//
// Leapfrog is stable while dt^2 lambda <= 4, where lambda is the largest eigenvalue of
// -K div(b grad). At constant density that gives the familiar limit from the highest velocity.
// A jump in density raises lambda above it, because the stencil pairs the stiffness of one side
// with the buoyancy of the other; by a factor of ten and more between water and air.
#pragma once

#include <array>

#include "miniapps/iwave_asg/setup/model.hpp"
#include "miniapps/iwave_asg/setup/velocity_histogram.hpp"

namespace ridgepoint::iwave {

struct ModelBounds {
  Range velocity;
  Range density;
  VelocityHistogram histogram;
  std::array<bool, 3> varies{};  ///< whether the model may change along each axis

  // Of the nodes, which at an interface may lie outside those ranges.
  double stiffest = 0;         ///< Pa
  double lightest = INFINITY;  ///< kg/m^3

  /// For each axis, an upper bound on the eigenvalues of its term in the operator, times h^2.
  Point eigenvalue{};

  /// Takes in the nodes of `box`. The block must reach stability_margin() beyond it.
  void include(const ModelBlock& block, const Box& box, int radius);

  /// Merges the bounds of all ranks. Collective.
  void merge(const Comm& comm);
};

/// How far the operator reaches.
constexpr Index stability_margin(int radius) { return 2 * radius - 1; }

struct StepLimits {
  double courant;  ///< s; from the highest velocity. Longer steps are refused
  double safe;     ///< s; no step up to this one can be unstable, whatever the density does
};

double courant_limit(double fastest, const Point& spacing, int radius);

StepLimits step_limits(const ModelBounds& bounds, const Point& spacing, int radius);

}  // namespace ridgepoint::iwave

// The spectral solver on one subdomain: transforms of it and its guards, in double precision.
#pragma once

#include "miniapps/pic_deposit/setup/problem.hpp"
#include "miniapps/pic_deposit/solver/transforms.hpp"

namespace ridgepoint::pic {

/// Its member templates are collective, and defined for float and double.
class Spectral {
 public:
  explicit Spectral(const Problem& problem);

  /// Neither reads nor fills the guards of these grids, which are on the device.
  template <class T>
  void advance(const Grid<T>& fields, const Grid<T>& sources);

  /// Of E, at each node of the subdomain.
  template <class T>
  DeviceView<double> divergence(const Grid<T>& fields);

 private:
  void forward(int components);

  Box own_;
  std::array<Depth, 3> depths_;
  Box window_;
  double light_step_;  ///< c dt
  Guards<double> guards_;
  Vector<DeviceView<Wave>> waves_;
  Transforms grids_;  ///< one for each member of a Mode
};

}  // namespace ridgepoint::pic

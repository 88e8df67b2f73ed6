// The point sources in a rank's elements.
#pragma once

#include "miniapps/dg_octree/setup/discretisation.hpp"
#include "miniapps/dg_octree/solver/lane.hpp"

namespace ridgepoint::dg {

class Sources {
 public:
  Sources(const Problem& problem, const Mesh& mesh, const Discretisation& discretisation);

  /// change += dt dq/dt, on the device.
  void add(double time, double dt, const ElementValues& change) const;

  /// The most that they can add to the root of twice the energy, in a step.
  [[nodiscard]] double supply(double time, double dt) const;

  struct Forcing {
    Index element;
    double frequency;
    double delay;
    double norm;
  };

 private:
  std::vector<Forcing> forcings_;
  DeviceView<Forcing> on_device_;
  DeviceView<double> slopes_;  ///< dq/dt for a wavelet of 1, as [forcing][node][unknown]
};

}  // namespace ridgepoint::dg

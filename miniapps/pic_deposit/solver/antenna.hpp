// A laser's antenna: a sheet of electric current on a plane of nodes, and a sheet of magnetic
// current half a cell behind it. Their waves add up along +x and cancel along -x. Waves that come
// back pass through.
//
// Both currents are differences in time of the pulse's vector potential. So the electric sheet's
// charge is known at any time, and none is left when the pulse has gone.
#pragma once

#include "common/parallel/views.hpp"
#include "miniapps/pic_deposit/setup/problem.hpp"
#include "miniapps/pic_deposit/solver/modes.hpp"

namespace ridgepoint::pic {

struct Sheet;

/// Defined for float and double. Grids are on the device, and `step` is the number of steps taken.
template <class T>
class Antenna {
 public:
  Antenna(const Problem& problem, const Laser& laser);

  /// For the half step of B that ends at `step`, or for the one that starts there.
  void drive_magnetic(const Grid<T>& fields, Index step) const;

  /// The current of the step that starts at `step`.
  void add_flows(const Grid<T>& sources, Index step) const;
  void add_charge(const Grid<T>& sources, Index step) const;

  /// J, that this rank's part gives to the box in the length of one step round `step`.
  [[nodiscard]] double work(const Grid<T>& fields, Index step) const;

 private:
  /// Of the vector potential over dt, in V/m, `behind` so many cells behind the electric sheet.
  [[nodiscard]] Complex potential(double step, double behind) const;
  /// Of the sheet on the electric plane, or the one `behind` it; none while it is silent.
  [[nodiscard]] std::vector<Sheet> sheets(Index step, Index behind, Complex amplitude) const;
  [[nodiscard]] Complex electric_change(Index step) const;
  [[nodiscard]] Complex magnetic_change(Index step, Index behind) const;

  const Problem& problem_;
  const Laser& laser_;
  Index node_;  ///< the electric sheet's x, in cells
  double electric_gain_ = 1;
  double widening_ = 0;
  std::array<DeviceView<Complex>, 2> profiles_;  ///< along y and z, at every half cell
};

}  // namespace ridgepoint::pic
